#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    monoku::fuzz::json(data);
});
