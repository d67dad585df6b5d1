use super::*;

#[test]
fn a_long_read_holds_up_no_write_and_a_write_no_read() {
    let profile = Profile::new();
    let db = profile.open();
    add_chat(&db, "s", ["one".to_owned()]);
    let other = Db::connect(db.shared.clone()).unwrap();
    let on_another_thread =
        |work: &(dyn Fn() + Sync)| std::thread::scope(|scope| scope.spawn(work).join().is_ok());
    other.items_before("s", 1, |_| on_another_thread(&|| db.put_draft("s", "written").unwrap())).unwrap();
    let read = other.atomically(|| {
        other.put_draft("s", "not yet")?;
        Ok(on_another_thread(&|| assert_eq!(db.draft("s").unwrap(), "written")))
    });
    assert!(read.unwrap());
}

#[test]
fn only_upkeep_copies_the_wal_into_the_database() {
    let profile = Profile::new();
    let db = profile.open();
    let size = || profile.path().metadata().unwrap().len();
    add_chat(&db, "s", []);
    db.put_image("s", "image", "image/png", &vec![0; 5 << 20]).unwrap();
    assert!(size() < 1 << 20);
    db.upkeep(0, words).unwrap();
    assert!(size() > 5 << 20);
}

#[tokio::test]
async fn a_read_as_of_now_sees_no_later_write() {
    let profile = Profile::new();
    let db = profile.open();
    add_chat(&db, "s", []);
    db.put_draft("s", "before").unwrap();
    let (written, wait) = std::sync::mpsc::channel();
    let read = db.read_as_of_now(move |db| {
        wait.recv().unwrap();
        db.draft("s")
    });
    let write = async {
        db.put_draft("s", "after").unwrap();
        written.send(()).unwrap();
    };
    assert_eq!(tokio::join!(biased; read, write).0.unwrap(), "before");
}
