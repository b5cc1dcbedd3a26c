//! Any bytes as a script. Every op gets a reply, and the world that is left must be usable.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Ops that name a file would read and write anywhere. Zero bytes could hide the word in UTF-16, and so could escapes.
    let letters: Vec<u8> = bytes.iter().filter(|&&byte| byte != 0).map(u8::to_ascii_lowercase).collect();
    if letters.windows(4).any(|word| word == b"file" || word == b"draw" || word == b"\\u00") {
        return;
    }
    let mut runner = daiku::script::Runner::default();
    let checked = runner.run_whole(bytes, |reply| {
        assert!(reply.to_string().starts_with(r#"{"ok":"#));
        Ok(())
    });
    checked.expect("memory can always be read");
    daiku_fuzz::exercise(runner.into_world());
});
