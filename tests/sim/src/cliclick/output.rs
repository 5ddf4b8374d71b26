//! What cliclick prints, and where: `p`, `cp` and the descriptions of the verbose and test modes.

use crate::desktop::Holder;
use std::fs::{File, OpenOptions};
use std::io::Write;

use super::{Cliclick, Mode};
use crate::desktop::Rect;
use crate::failure::Failure;
use crate::{Invocation, Machine};

pub enum Target {
    Stdout,
    Stderr,
    Clipboard,
    File(File),
}

impl Target {
    pub fn open(
        name: Option<&str>,
        invocation: &Invocation,
        machine: &Machine,
    ) -> Result<Self, Failure> {
        match name {
            None | Some("stdout") => Ok(Self::Stdout),
            Some("stderr") => Ok(Self::Stderr),
            Some("clipboard") => {
                machine.desktop().clipboard_mut().set_text("");
                Ok(Self::Clipboard)
            }
            Some(path) => {
                let file = OpenOptions::new()
                    .create(true)
                    .append(true)
                    .open(invocation.cwd.join(path));
                let refused = |_| {
                    Failure::new(format!(
                        "Cannot create file “{path}” specified as output destination."
                    ))
                };
                file.map(Self::File).map_err(refused)
            }
        }
    }

    fn write(&mut self, line: &str, invocation: &mut Invocation, machine: &Machine) {
        let line = format!("{line}\n");
        match self {
            Self::Stdout => invocation.stdout(line),
            Self::Stderr => invocation.stderr(line),
            Self::Clipboard => {
                let mut desktop = machine.desktop();
                let before = desktop.clipboard().text().unwrap_or_default();
                desktop.clipboard_mut().set_text(&(before + &line));
            }
            // The real tool does not check this write either.
            Self::File(file) => drop(file.write_all(line.as_bytes())),
        }
    }
}

impl Cliclick<'_> {
    /// Describes an action if the mode asks for that, and says whether to carry it out.
    pub(super) fn announce(&mut self, description: &str) -> bool {
        if self.mode != Mode::Regular {
            self.described
                .write(description, self.invocation, self.machine);
        }
        self.mode != Mode::Test
    }

    pub(super) fn print(&mut self, data: &str) -> Result<(), Failure> {
        if matches!(data, "" | ".") {
            let at = self.desktop()?.pointer();
            self.show(
                "Print the current mouse position",
                &format!("{:.0},{:.0}", at.x, at.y),
            );
        } else {
            self.show(&format!("Print message “{data}”"), data);
        }
        Ok(())
    }

    pub(super) fn print_color(&mut self, data: &str) -> Result<(), Failure> {
        let at = self.locate("cp", data)?;
        let spot = Rect::new(at.x, at.y, 1.0, 1.0);
        let desktop = self.desktop()?;
        let image = if desktop.machine().grants(Holder::Host).screen_recording {
            desktop.render_rect(spot)
        } else {
            desktop.render_wallpaper(spot)
        };
        drop(desktop);
        let [red, green, blue, _] = image
            .and_then(|image| Some(image.pixels().next()?.0))
            .unwrap_or_default();
        self.show(
            &format!("Print color at location {data}"),
            &format!("{red} {green} {blue}\n"),
        );
        Ok(())
    }

    fn show(&mut self, description: &str, line: &str) {
        if self.mode == Mode::Test {
            self.announce(description);
        } else {
            self.printed.write(line, self.invocation, self.machine);
        }
    }
}
