fn main() {
    reins_monitor::supervise_if_asked();
}
