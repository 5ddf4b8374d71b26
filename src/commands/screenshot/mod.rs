//! `observe screenshot`.

mod crop;
mod marks;

use super::flags::selector::SelectorFlags;
use super::flags::target::WindowFlags;
use super::run::{Kind, Run};
use crate::artifact;
use crate::environment;
use crate::error::{Code, Error, Result};
use crate::find::refs::StoredRef;
use crate::output::{self, Image, Outcome, Report};
use crate::read::apps::AppQuery;
use crate::read::capture;
use crate::read::target::Target;
use crate::read::windows::{Listing, Window, WindowQuery};
use crate::session::Session;
use crate::view::picture::compare::{Baseline, Comparison};
use crate::view::picture::{Encoding, Picture};
use clap::Args;
use crop::{Crop, Subject};
use image::RgbaImage;
use marks::{Mark, Marks};
use serde::Serialize;
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct Screenshot {
    /// The file to write [default: macos-agent-<time>-window-<id>.png]
    #[arg(long, value_name = "FILE")]
    path: Option<PathBuf>,
    /// How to encode it [default: from the path's extension, else png]
    #[arg(long, value_enum, value_name = "FORMAT", ignore_case = true)]
    image_format: Option<Encoding>,
    /// Take a whole display, by its number in `displays list`
    #[arg(long, value_name = "N", conflicts_with_all = ["annotate", "which_window", "reference"])]
    display: Option<u32>,
    /// Draw the ref of each visible control on the picture, and list the refs
    #[arg(long)]
    annotate: bool,
    /// Leave the file alone unless the picture differs from the baseline
    #[arg(long)]
    if_changed: bool,
    /// The picture to compare with [default: the file to write]
    #[arg(long, value_name = "FILE", requires = "if_changed")]
    if_changed_baseline: Option<PathBuf>,
    /// How many of the 64 bits of a perceptual hash may differ; 0 compares every pixel [default: 0]
    #[arg(long, value_name = "BITS", requires = "if_changed")]
    #[arg(value_parser = clap::value_parser!(u32).range(0..=64))]
    if_changed_threshold: Option<u32>,
    /// Points to keep around the element that a selector crops to
    #[arg(long, value_name = "POINTS", default_value = "0")]
    #[arg(allow_negative_numbers = true)]
    selector_padding: i32,
    #[command(flatten)]
    window: WindowFlags,
    #[command(flatten)]
    selector: SelectorFlags,
}

#[derive(Serialize)]
struct IfChanged {
    #[serde(flatten)]
    comparison: Comparison,
    #[serde(skip_serializing_if = "Option::is_none")]
    captured_path: Option<String>,
}

#[derive(Serialize)]
struct Origin {
    x: f64,
    y: f64,
}

/// The pixel (x, y) shows the screen point `origin + (x, y) / scale`.
#[derive(Serialize)]
struct Shot {
    #[serde(serialize_with = "artifact::lossy")]
    path: PathBuf,
    target: Window,
    #[serde(skip_serializing_if = "Option::is_none")]
    selector: Option<Crop>,
    #[serde(skip_serializing_if = "Option::is_none")]
    if_changed: Option<IfChanged>,
    image_format: Encoding,
    width: u32,
    height: u32,
    scale: f64,
    origin: Origin,
    #[serde(skip_serializing_if = "Option::is_none")]
    refs: Option<Vec<Mark>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
    #[serde(skip)]
    shows_notes: bool,
}

impl Screenshot {
    fn names_window(&self) -> bool {
        self.window.active_window || !self.window.query().active
    }

    /// Without window flags, a ref's own window.
    fn query(&self, known: Option<&StoredRef>) -> WindowQuery {
        match known
            .filter(|_| !self.names_window())
            .map(StoredRef::target)
        {
            Some(own) => WindowQuery {
                window_id: own.window_id,
                app: Some(own.app),
                ..WindowQuery::default()
            },
            None => self.window.query(),
        }
    }

    fn encoding(&self) -> Encoding {
        let by_name = self.path.as_deref().and_then(Encoding::of_path);
        self.image_format.or(by_name).unwrap_or_default()
    }

    fn path(&self, window: &Window) -> PathBuf {
        self.path.clone().unwrap_or_else(|| {
            let (stamp, id) = (environment::stamp(), window.window_id);
            let extension = output::word(&self.encoding());
            let name = format!("macos-agent-{stamp}-window-{id}.{extension}");
            std::path::absolute(&name).unwrap_or_else(|_| name.into())
        })
    }

    fn shot(
        &self,
        session: &Session,
        window: &Window,
        picture: Picture,
        baseline: Option<Baseline>,
    ) -> Result<Shot> {
        let path = self.path(window);
        let Picture { image, frame } = &picture;
        Ok(Shot {
            if_changed: self.publish(image, &path, baseline)?,
            path,
            target: window.clone(),
            selector: None,
            image_format: self.encoding(),
            width: image.width(),
            height: image.height(),
            scale: picture.scale(),
            origin: Origin {
                x: frame.x,
                y: frame.y,
            },
            refs: None,
            warnings: session.notes.all(),
            shows_notes: !session.gate.router.caveats.borrow().is_empty(),
        })
    }

    fn publish(
        &self,
        image: &RgbaImage,
        path: &Path,
        given: Option<Baseline>,
    ) -> Result<Option<IfChanged>> {
        let encoding = self.encoding();
        let write = || {
            let bytes = encoding.encode(image)?;
            artifact::write(path, |file| file.write_all(&bytes))
        };
        if !self.if_changed {
            return write().map(|()| None);
        }
        let earlier = || Baseline::load(path).ok().filter(|b| b.encoding == encoding);
        let baseline = given.or_else(earlier);
        let threshold = self.if_changed_threshold.unwrap_or_default();
        let mut comparison = Comparison::new(image, encoding, baseline.as_ref(), threshold)?;
        comparison.changed |= !path.is_file();
        if comparison.changed {
            write()?;
        }
        Ok(Some(IfChanged {
            captured_path: comparison.changed.then(|| path.display().to_string()),
            comparison,
        }))
    }
}

impl Run for Screenshot {
    fn kind(&self) -> Kind {
        Kind::Read
    }

    fn check(&self) -> Result<()> {
        if self.selector.is_given() {
            self.selector.check()?;
        }
        if self.display.is_none()
            && !self.names_window()
            && self.selector.reference.is_none()
            && !self.annotate
        {
            let message = "a window is required: --window-id, --active-window or --app";
            return Err(Error::usage(message).hint("Run `macos-agent windows list`."));
        }
        Ok(())
    }

    fn run(&self, session: &Session) -> Result<Outcome> {
        let baseline = self.if_changed_baseline.as_deref().map(Baseline::load);
        let baseline = baseline.transpose()?;
        if let Some(number) = self.display {
            let (whole, picture) = capture::display(session, number)?;
            return self.shot(session, &whole, picture, baseline)?.outcome();
        }
        let load = |reference| StoredRef::load(session, reference, &Target::default());
        let known = self.selector.reference.map(load).transpose()?;
        let needs_tree = self.annotate || self.selector.is_given();
        let listing = match (Listing::read(session, None), self.window.query().window_id) {
            (Err(error), Some(id))
                if !needs_tree && (error.is_unserved() || error.code == Code::Timeout) =>
            {
                let (window, picture) = capture::unlisted(session, id)?;
                return self
                    .shot(session, &window, picture, baseline)
                    .map(|shot| Shot {
                        shows_notes: true,
                        ..shot
                    })?
                    .outcome();
            }
            (listing, _) => listing?,
        };
        let query = self.query(known.as_ref());
        let window = listing.find(&query).map_err(|error| match &known {
            _ if error.cause.is_some() => error,
            Some(known) if !self.names_window() => known.stale(),
            _ => error.into_usage(),
        })?;
        if let Some(known) = known.as_ref().filter(|k| k.app.pid != window.owner_pid) {
            let app = AppQuery::Name(known.app.name.clone());
            let message = format!("{} belongs to {app}, not to {query}", known.reference);
            return Err(Error::new(Code::StaleRef, message).hint("Drop the window flags."));
        }
        let subject = self.selector.is_given().then_some(Subject {
            window,
            title: query.title.as_deref(),
            selector: &self.selector,
            known,
        });
        let crop = subject.map(|subject| subject.find(session, self.selector_padding));
        let crop = crop.transpose()?;
        let marks = self.annotate.then(|| Marks::read(session, window));
        let marks = marks.transpose()?;

        let mut picture = capture::window(session, &listing, window)?;
        // The window may have moved since it was listed, and its elements with it.
        let as_read = crop.as_ref().map(|crop| crop.window_frame);
        let as_read = as_read.or(marks.as_ref().map(|marks| marks.window_frame));
        picture.frame = as_read.unwrap_or(picture.frame);
        match (picture.is_to_scale(), as_read) {
            (true, _) => {}
            (false, Some(_)) => return Err(resized()),
            (false, None) => session
                .notes
                .add(format!("{}, so scale and origin may be wrong", resized())),
        }
        if let Some(crop) = &crop {
            picture = picture.crop(&crop.capture_region).ok_or_else(resized)?;
        }
        let refs = marks.map(|marks| marks.draw(&mut picture));
        let shot = self.shot(session, window, picture, baseline)?;
        Shot {
            shows_notes: shot.shows_notes || refs.is_some(),
            selector: crop,
            refs,
            ..shot
        }
        .outcome()
    }
}

fn resized() -> Error {
    Error::failed("the picture does not have the window's shape")
        .hint("The window may have been resized meanwhile. Try again.")
}

impl Shot {
    fn lines(&self) -> impl Iterator<Item = String> {
        let warn = |warning| format!("note: {}", output::cell(warning));
        self.refs
            .iter()
            .flatten()
            .map(Mark::line)
            .chain(self.warnings.iter().map(warn))
    }
}

impl Report for Shot {
    fn text(&self) -> String {
        // Scripts take the whole output for the path, so only refs and skipped checks add to it.
        let more = self.lines().filter(|_| self.shows_notes);
        output::lines([output::cell(self.path.display())].into_iter().chain(more))
    }

    fn image(&self) -> Option<Image> {
        Some(Image {
            path: self.path.clone(),
            app: self.target.owner_name.clone(),
            title: self.target.window_title.clone(),
            origin: (self.origin.x, self.origin.y),
            scale: self.scale,
            lines: self.lines().collect(),
        })
    }
}
