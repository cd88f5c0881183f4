//! The target that reads books.

use super::files::with_file;
use crate::book::foreign::{edax, egaroucid};
use crate::book::yixin::Database;
use crate::book::{Book, BookError, tree};

fn add_to_a_book(data: &[u8]) -> Result<Book, BookError> {
    let book = Book::in_memory()?;
    let mut edit = book.edit()?;
    edit.begin_file()?;
    if Book::recognises(data) {
        with_file("book", data, |path| {
            let other = Book::open(path)?;
            other.faults(|| {})?;
            edit.add_book(&other)
        })?;
    } else if edax::recognises(data) {
        edax::read(data, &mut edit)?;
    } else if egaroucid::recognises(data) {
        egaroucid::read(data, &mut edit)?;
    } else {
        Database::read(data)?.add_to(&mut edit)?;
    }
    edit.commit()?;
    Ok(book)
}

/// Ours and other engines'. What is added must make a sound book, which can be exported.
pub fn books(data: &[u8]) -> usize {
    let Ok(book) = add_to_a_book(data) else { return 0 };
    assert_eq!(book.faults(|| {}).expect("it is in memory"), [""; 0]);
    edax::write(&book).expect("it is sound");
    Database::of_book(&book).expect("it is sound");
    tree::each_tree(&book, true, |_| Ok(())).expect("it is sound");
    book.size().expect("it is sound").0 as usize
}
