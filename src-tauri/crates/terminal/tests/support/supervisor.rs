fn main() {
    reins_process::supervise_if_asked();
}
