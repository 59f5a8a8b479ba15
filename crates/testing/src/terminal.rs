//! Runs a command as a person would, at a terminal.

use std::{
    fs::File,
    io::{Read, Write},
    process::Command,
};

use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};

/// Types the keys on a real pseudo-terminal. Returns the exit code, and both streams as one text.
pub fn at_terminal(mut command: Command, keys: &str) -> (i32, String) {
    let master = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
    grantpt(&master).and_then(|()| unlockpt(&master)).unwrap();
    let name = ptsname(&master, Vec::new()).unwrap().into_string().unwrap();
    let terminal = || File::options().read(true).write(true).open(&name).unwrap();
    let mut child = command
        .env("TERM", "xterm")
        .stdin(terminal())
        .stdout(terminal())
        .stderr(terminal())
        .spawn()
        .unwrap();
    drop(command);
    let (mut master, mut screen) = (File::from(master), Vec::new());
    master.write_all(keys.as_bytes()).unwrap();
    // Reading ends with an error when the other side closes.
    let _ = master.read_to_end(&mut screen);
    let screen = String::from_utf8(screen).unwrap().replace("\r\n", "\n");
    (child.wait().unwrap().code().unwrap(), screen)
}
