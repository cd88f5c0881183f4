//! The native module of the Python package. It only converts between Python and the library.
