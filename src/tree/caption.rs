//! The text that names a nameless input. Captions stand on any side, so a form is read as a whole:
//! the side on which most of its inputs have a text is where the captions are. A text that two
//! inputs could claim equally names neither.

use super::layout::{beside, is_nearer, leading_side};
use super::visibility::Side;
use super::{NodeRef, Tree};
use crate::backends::contract::Frame;
use crate::text;
use std::collections::{BTreeMap, HashMap, HashSet};

/// A caption lies within this many positions of its input, which bounds the work on a long page.
const REACH: usize = 400;
/// In points: how far a caption can stand above its input, below it, and after a lone one.
const ABOVE: f64 = 40.0;
const BELOW: f64 = 16.0;
const AFTER: f64 = 40.0;
/// In points: a text that stands further above an input may be a heading.
const HEADING: f64 = 24.0;
/// A group this small around one input keeps its texts for that input.
const SMALL_GROUP: usize = 12;
#[rustfmt::skip]
const UNITS: [&str; 46] = [
    "mm", "cm", "m", "km", "in", "ft", "px", "pt", "em", "g", "kg", "lb", "lbs", "oz", "ml", "l",
    "ms", "s", "sec", "min", "h", "seconds", "minutes", "hours", "days", "years", "inches",
    "pixels", "points", "kb", "mb", "gb", "hz", "db", "dpi", "fps", "°c", "°f", "usd", "eur", "gbp",
    "chf", "required", "optional", "on", "off",
];

/// The positions of captions, by those of their inputs.
pub type Captions = HashMap<usize, usize>;

/// A unit, a mark, a sentence or a remark in brackets, which stands beside an input without naming it.
pub fn is_aside(text: NodeRef) -> bool {
    let words = text::name_key(text.words().unwrap_or_default());
    let is_remark = words.starts_with('(') && words.ends_with(')');
    let is_sentence = words.ends_with('.') && words.split(' ').count() > 3;
    is_remark || is_sentence || UNITS.contains(&&*words) || !words.chars().any(char::is_alphabetic)
}

fn has_colon(text: NodeRef) -> bool {
    text.words()
        .is_some_and(|words| words.trim_end().ends_with([':', '：']))
}

/// What a caption cannot reach out of.
fn region(input: NodeRef) -> NodeRef {
    let bounds = |up: &NodeRef| match up.role.as_str() {
        "AXScrollArea" => !input.is("AXTextArea") || input.parent() != Some(*up),
        "AXWebArea" | "AXPopover" | "AXToolbar" => true,
        _ => up.is_row() || up.is_dialog(),
    };
    input.lineage().skip(1).find(bounds).unwrap_or(input.root())
}

/// Whether the input is in a group that leaves the text out and has texts of its own, as a page's
/// main part has beside its sidebar.
fn is_walled_off(input: NodeRef, text: NodeRef) -> bool {
    let group = input.lineage().take_while(|up| !up.holds(text)).last();
    let own = group
        .into_iter()
        .flat_map(|group| group.descendants().take(REACH));
    own.filter(|el| el.is_loose_text() && !is_aside(*el))
        .nth(2)
        .is_some()
}

#[derive(Clone, Copy)]
struct Claim<'t> {
    input: NodeRef<'t>,
    text: NodeRef<'t>,
    side: Side,
    gap: f64,
}

struct Form<'t> {
    inputs: Vec<(NodeRef<'t>, Frame)>,
    /// Each with the input whose small group it is in.
    texts: Vec<(NodeRef<'t>, Frame, Option<NodeRef<'t>>)>,
    leading: Side,
    captions: Captions,
    /// The texts that name a field, or that were found to name none.
    spent: HashSet<usize>,
}

impl<'t> Form<'t> {
    fn new(inputs: &[NodeRef<'t>], texts: &[NodeRef<'t>]) -> Self {
        let keeper = |text: NodeRef<'t>| {
            let groups = text
                .lineage()
                .skip(1)
                .take_while(|up| up.depth() > 0 && up.span().len() <= SMALL_GROUP);
            let held =
                groups.map(|group| Vec::from_iter(group.descendants().filter(|el| el.is_input())));
            held.into_iter()
                .find(|held| !held.is_empty())
                .filter(|held| held.len() == 1)
                .map(|held| held[0])
        };
        // What a named input shows as its name is that input's.
        let names = inputs.iter().filter_map(|input| input.declared_name());
        let names: HashSet<String> = names.map(text::name_key).collect();
        let is_taken = |text: NodeRef, frame: &Frame| {
            let words = text::name_key(text.words().unwrap_or_default());
            let shows_it = |input: &NodeRef| {
                input
                    .declared_name()
                    .is_some_and(|name| text::name_key(name) == words)
                    && input.spot().is_none_or(|own| beside(&own, frame).is_some())
            };
            names.contains(&words) && inputs.iter().any(shows_it)
        };
        let placed = texts
            .iter()
            .filter_map(|text| Some((*text, text.spot()?, keeper(*text))));
        Self {
            inputs: inputs
                .iter()
                .filter_map(|el| Some((*el, el.spot()?)))
                .collect(),
            texts: placed
                .filter(|(text, frame, _)| !is_taken(*text, frame))
                .collect(),
            leading: leading_side(texts.iter().filter_map(|text| text.words())),
            captions: Captions::new(),
            spent: HashSet::new(),
        }
    }

    /// The nearest text on each side of an input, unless another input is nearer.
    fn claims_of(&self, input: NodeRef<'t>, frame: &Frame, asides: bool) -> Vec<Claim<'t>> {
        let is_near = |el: NodeRef| el.at.abs_diff(input.at) <= REACH;
        let texts = self.texts.iter().filter(|(text, _, keeper)| {
            is_near(*text) && keeper.is_none_or(|keeper| keeper == input)
        });
        let others = self
            .inputs
            .iter()
            .filter(|(other, _)| is_near(*other) && *other != input);
        let mut nearest: BTreeMap<Side, (f64, Claim)> = BTreeMap::new();
        for (text, place) in texts
            .map(|(text, place, _)| (*text, place))
            .chain(others.map(|(el, place)| (*el, place)))
        {
            let Some((side, gap)) = beside(frame, place) else {
                continue;
            };
            let askew = match side.is_vertical() {
                true => (place.x - frame.x)
                    .abs()
                    .min((place.right() - frame.right()).abs()),
                false => (place.y - frame.y).abs(),
            };
            let distance = gap + askew / 100.0;
            let is_best = nearest.get(&side).is_none_or(|(best, _)| distance < *best);
            if is_best && (asides || text.is_input() || !is_aside(text)) {
                nearest.insert(
                    side,
                    (
                        distance,
                        Claim {
                            input,
                            text,
                            side,
                            gap,
                        },
                    ),
                );
            }
        }
        // A text close beside a switch is that switch's, and no caption of a field under it.
        let is_a_switchs = |text: NodeRef| {
            let switches = self
                .inputs
                .iter()
                .filter(|(el, _)| el.is_toggle() && el.declared_name().is_none());
            let mut places = switches.filter_map(|(_, place)| beside(place, &text.spot()?));
            places.any(|(side, gap)| !side.is_vertical() && gap <= BELOW)
        };
        let is_in_reach = |claim: &Claim| match claim.side {
            _ if claim.text.is_input() => false,
            Side::Left | Side::Right if claim.gap <= AFTER => true,
            // A colon points away from what comes before it.
            side if side == self.leading.opposite() && has_colon(claim.text) => false,
            Side::Left | Side::Right => !is_walled_off(input, claim.text),
            Side::Above => claim.gap <= ABOVE && (input.is_toggle() || !is_a_switchs(claim.text)),
            Side::Below => claim.gap <= BELOW && (input.is_toggle() || !is_a_switchs(claim.text)),
        };
        let mut claims = Vec::from_iter(
            nearest
                .into_values()
                .map(|(_, claim)| claim)
                .filter(is_in_reach),
        );
        // What stands well above an input that has a text close beside it is a heading.
        if claims
            .iter()
            .any(|claim| !claim.side.is_vertical() && claim.gap <= BELOW && !is_aside(claim.text))
        {
            claims.retain(|claim| {
                claim.side != Side::Above || claim.gap <= HEADING || has_colon(claim.text)
            });
        }
        claims
    }

    /// The claims of the switches or of the other inputs, less those on a text that spans several.
    fn claims(&self, toggles: bool, asides: bool) -> Vec<Claim<'t>> {
        let shows_its_name = |input: NodeRef| input.is_toggle() && input.declared_name().is_some();
        let inputs = self
            .inputs
            .iter()
            .filter(|(input, _)| input.is_toggle() == toggles && !shows_its_name(*input));
        let all: Vec<Claim> = inputs
            .flat_map(|(input, frame)| self.claims_of(*input, frame, asides))
            .collect();
        let mut by_text: BTreeMap<(usize, Side), Vec<&Claim>> = BTreeMap::new();
        all.iter().for_each(|claim| {
            by_text
                .entry((claim.text.at, claim.side))
                .or_default()
                .push(claim)
        });
        let is_own = |claim: &&Claim| {
            let mut rivals = by_text
                .get(&(claim.text.at, claim.side))
                .into_iter()
                .flatten();
            rivals.all(|rival| rival.input == claim.input || is_nearer(claim.gap, rival.gap))
        };
        all.iter().filter(is_own).copied().collect()
    }

    /// Gives each input its caption, a side at a time, the likeliest side first.
    fn read(&mut self, claims: &[Claim<'t>], toggles: bool) {
        let sides = Sides::new(
            claims,
            if toggles {
                self.leading.opposite()
            } else {
                self.leading
            },
        );
        for side in sides.in_order(toggles) {
            for claim in claims
                .iter()
                .filter(|claim| claim.side == side && wants_caption(claim.input))
            {
                let is_lone_and_far = !toggles
                    && side == self.leading.opposite()
                    && sides.share(side) == 1
                    && claim.gap > AFTER;
                if is_lone_and_far
                    || self.captions.contains_key(&claim.input.at)
                    || self.spent.contains(&claim.text.at)
                {
                    continue;
                }
                match self.is_clear(claim, &sides, toggles) {
                    Some(true) => drop(self.captions.insert(claim.input.at, claim.text.at)),
                    Some(false) => {}
                    None => continue,
                }
                self.spent.insert(claim.text.at);
            }
        }
    }

    /// Whether a claim beats that of the input on the text's other side. `None` leaves the text to it.
    fn is_clear(&self, claim: &Claim, sides: &Sides, toggles: bool) -> Option<bool> {
        let Some(rival) = sides
            .rival(claim)
            .filter(|rival| !is_nearer(claim.gap, rival.gap))
        else {
            return Some(true);
        };
        let is_usual = sides.is_usual(claim.side);
        let outnumbers = sides.share(claim.side) > sides.share(rival.side);
        let is_content = !wants_caption(rival.input) || self.captions.contains_key(&rival.input.at);
        let has_its_own = sides
            .claims
            .iter()
            .any(|own| own.input == rival.input && own.side == claim.side);
        if has_colon(claim.text) && (claim.side == self.leading || claim.side == Side::Above) {
            return Some(true);
        }
        if has_colon(claim.text) {
            return None;
        }
        // Captions that are aligned in a column can stand far from their inputs, but only along a line.
        let is_aligned =
            !claim.side.is_vertical() && (is_usual || toggles) && (outnumbers || is_content);
        let is_even = !is_nearer(rival.gap, claim.gap);
        Some(is_aligned || (is_usual && is_even && (is_content || has_its_own)))
    }

    /// A field with nothing better may be named by a number or a unit, where a caption would stand.
    fn read_asides(&mut self) {
        let mut claims = self.claims(false, true);
        claims.retain(|claim| claim.side == self.leading || claim.side == Side::Above);
        let is_unit = |text: NodeRef| {
            self.captions.keys().any(|at| {
                let frames = text.tree.at(*at).spot().zip(text.spot());
                frames
                    .and_then(|(own, place)| beside(&own, &place))
                    .is_some_and(|(side, gap)| side == self.leading.opposite() && gap <= AFTER)
            })
        };
        claims.retain(|claim| is_aside(claim.text) && !is_unit(claim.text));
        self.read(&claims, false);
    }

    /// A switch may share the text on its line with a field, but takes another if it has one.
    fn read_switches(&mut self) {
        let all = self.claims(true, false);
        let asides = self.claims(true, true).into_iter();
        let asides = asides.filter(|aside| {
            !aside.side.is_vertical()
                && all.iter().all(|claim| {
                    claim.input != aside.input || (claim.side.is_vertical() && aside.gap <= AFTER)
                })
        });
        let all = [all.clone(), asides.collect()].concat();
        let is_free = |claim: &Claim| !self.spent.contains(&claim.text.at);
        let has_better = |claim: &Claim| {
            all.iter().any(|other| {
                other.input == claim.input && !other.side.is_vertical() && is_free(other)
            })
        };
        let may_keep = |claim: &&Claim| match claim.side.is_vertical() {
            true => is_free(claim) && !has_better(claim) && claim.gap <= BELOW,
            false => is_free(claim) || !has_better(claim),
        };
        let claims: Vec<Claim> = all.iter().filter(may_keep).copied().collect();
        self.spent.clear();
        self.read(&claims, true);
    }
}

/// Which sides of their inputs a form's texts stand on.
struct Sides<'c, 't> {
    claims: &'c [Claim<'t>],
    /// Where on its line a caption usually stands.
    usual: Side,
    shares: BTreeMap<Side, usize>,
}

impl<'c, 't> Sides<'c, 't> {
    fn new(claims: &'c [Claim<'t>], usual: Side) -> Self {
        let mut shares = BTreeMap::new();
        for claim in claims.iter().filter(|claim| wants_caption(claim.input)) {
            *shares.entry(claim.side).or_default() += 1;
        }
        Self {
            claims,
            usual,
            shares,
        }
    }

    fn share(&self, side: Side) -> usize {
        self.shares.get(&side).copied().unwrap_or(0)
    }

    fn is_usual(&self, side: Side) -> bool {
        side == self.usual || side == Side::Above
    }

    fn rival(&self, claim: &Claim) -> Option<&'c Claim<'t>> {
        self.claims
            .iter()
            .find(|other| other.text == claim.text && other.side == claim.side.opposite())
    }

    /// Of a usual side and its opposite, the one with more texts, or else with the nearer ones.
    fn better_of(&self, usual: Side, toggles: bool) -> Side {
        let vote = |claim: &Claim| {
            let own_other = self
                .claims
                .iter()
                .find(|other| other.input == claim.input && other.side == usual.opposite());
            match (self.rival(claim), own_other) {
                (Some(rival), _) => {
                    i64::from(is_nearer(claim.gap, rival.gap))
                        - i64::from(is_nearer(rival.gap, claim.gap))
                }
                // A heading stands well clear of what follows it, and a switch near its own text.
                (None, Some(other)) if usual.is_vertical() => {
                    -i64::from(is_nearer(other.gap + 8.0, claim.gap))
                }
                (None, Some(other)) if toggles => -i64::from(
                    is_nearer(other.gap, claim.gap) || claim.input.role_name() == "switch",
                ),
                _ => 0,
            }
        };
        let votes: i64 = self
            .claims
            .iter()
            .filter(|claim| claim.side == usual)
            .map(vote)
            .sum();
        match (self.share(usual), votes) >= (self.share(usual.opposite()), 0) {
            true => usual,
            false => usual.opposite(),
        }
    }

    fn in_order(&self, toggles: bool) -> [Side; 4] {
        let (across, down) = (
            self.better_of(self.usual, toggles),
            self.better_of(Side::Above, toggles),
        );
        let weight = |side| self.share(side) * if self.is_usual(side) { 3 } else { 2 };
        match toggles || weight(across) >= weight(down) {
            true => [across, down, across.opposite(), down.opposite()],
            false => [down, across, across.opposite(), down.opposite()],
        }
    }
}

fn wants_caption(input: NodeRef) -> bool {
    input.declared_name().is_none()
}

/// Where frames do not tell, the order does: a text comes before its field, and after its box.
fn by_order(input: NodeRef) -> Option<NodeRef> {
    // Form layouts often wrap the caption and its input in a group each.
    let is_wrapper =
        |up: NodeRef| up.children == 1 || (up.is("AXScrollArea") && input.is("AXTextArea"));
    let slot = input
        .lineage()
        .take(3)
        .find(|el| !el.parent().is_some_and(is_wrapper))?;
    fn text_in(sibling: NodeRef<'_>) -> Option<NodeRef<'_>> {
        let is_plain = sibling.span().len() <= 3 && !sibling.subtree().any(NodeRef::is_control);
        sibling
            .subtree()
            .take(3)
            .find(|el| is_plain && el.words().is_some())
    }
    let is_nameless = |sibling: NodeRef| {
        sibling
            .subtree()
            .take(3)
            .any(|el| el.is_input() && wants_caption(el))
    };
    let earlier = std::iter::successors(Some(slot), |el| el.previous()).take(24);
    let first = earlier
        .take_while(|el| text_in(*el).is_some() || is_nameless(*el))
        .last();
    let previous = slot.previous().and_then(text_in);
    let text = match first.is_some_and(is_nameless) && !previous.is_some_and(has_colon) {
        true if input.is_toggle() => slot.next().and_then(text_in),
        // The form begins with a field, so this text may be the caption of the one before.
        true => None,
        false => previous.filter(|text| !is_aside(*text) || input.is_toggle()),
    };
    text.filter(|text| text.spot().is_none() || input.spot().is_none())
}

pub fn read(tree: &Tree) -> Captions {
    let mut regions: BTreeMap<usize, Vec<NodeRef>> = BTreeMap::new();
    let is_part = |el: NodeRef| el.lineage().skip(1).take(4).any(NodeRef::is_input);
    for input in tree.all().filter(|el| el.is_input() && !is_part(*el)) {
        regions.entry(region(input).at).or_default().push(input);
    }
    let mut captions = Captions::new();
    for (at, inputs) in regions {
        let (place, nameless) = (
            tree.at(at),
            Vec::from_iter(inputs.iter().copied().filter(|el| wants_caption(*el))),
        );
        // A row names its one input itself.
        if nameless.len() <= usize::from(place.is_row()) {
            continue;
        }
        let texts: Vec<NodeRef> = place
            .descendants()
            .filter(|el| el.is_loose_text() && region(*el) == place)
            .collect();
        let mut form = Form::new(&inputs, &texts);
        form.read(&form.claims(false, false), false);
        form.read_asides();
        form.read_switches();
        for input in &nameless {
            if let Some(text) =
                by_order(*input).filter(|text| !form.captions.values().any(|at| *at == text.at))
            {
                form.captions.entry(input.at).or_insert(text.at);
            }
        }
        // In a row of data, the text of one column is no caption of the next.
        if !place.is_row() || form.captions.len() == nameless.len() {
            captions.extend(form.captions);
        }
    }
    captions
}

impl NodeRef<'_> {
    pub fn caption(self) -> Option<Self> {
        if !self.is_input() || !wants_caption(self) {
            return None;
        }
        let captions = self.tree.captions.get_or_init(|| read(self.tree));
        captions.get(&self.at).map(|at| self.tree.at(*at))
    }

    /// The text that an app draws over an empty field in place of a placeholder.
    pub fn drawn_placeholder(self) -> Option<Self> {
        let is_empty = self.takes_text() && self.value_text().is_none() && wants_caption(self);
        let frame = self.spot().filter(|_| is_empty)?;
        let lies_over = |text: &Self| {
            let covered = text
                .spot()
                .and_then(|own| Some((own, own.intersect(&frame)?)));
            covered
                .is_some_and(|(own, part)| part.width * part.height >= 0.7 * own.width * own.height)
        };
        let near = self.at.saturating_sub(SMALL_GROUP)
            ..(self.span().end + SMALL_GROUP).min(self.tree.len());
        let mut over = near
            .map(|at| self.tree.at(at))
            .filter(|el| lies_over(el) && el.is_loose_text() && region(*el) == region(self));
        over.next().filter(|_| over.next().is_none())
    }
}

#[cfg(test)]
mod tests {
    use crate::tree::testing::window;
    use serde_json::{Value, json};

    fn at(role: &str, words: &str, x: i32, y: i32) -> Value {
        json!({"role": role, "value": words, "frame": {"x": x, "y": y, "width": 60, "height": 20}})
    }

    fn captions(form: &[Value]) -> Vec<String> {
        let tree = window(&json!({"role": "AXWindow", "in": form}));
        let inputs = tree.all().filter(|el| el.is_input());
        inputs
            .map(|el| el.label().unwrap_or_default().into())
            .collect()
    }

    #[test]
    fn an_input_takes_the_text_on_its_line_or_just_above_whatever_the_order() {
        let text = |words, x, y| at("AXStaticText", words, x, y);
        let (field, checkbox) = (
            |x, y| at("AXTextField", "", x, y),
            |x, y| at("AXCheckBox", "", x, y),
        );
        let trailing = [
            checkbox(0, 0),
            text("A", 62, 0),
            checkbox(0, 24),
            text("B", 62, 24),
            checkbox(0, 48),
        ];
        assert_eq!(captions(&trailing), ["A", "B", ""]);
        let by_column = [
            text("First", 0, 0),
            text("Last", 0, 24),
            field(70, 0),
            field(70, 24),
        ];
        assert_eq!(captions(&by_column), ["First", "Last"]);
        assert_eq!(
            captions(&[text("Over", 0, 0), field(0, 22), field(0, 200)]),
            ["Over", ""]
        );
    }

    #[test]
    fn captions_stand_on_the_side_that_gives_every_field_one() {
        let (text, field) = (
            |words, x, y| at("AXStaticText", words, x, y),
            |x, y| at("AXTextField", "", x, y),
        );
        let right_to_left = [
            text("שם", 210, 0),
            field(140, 0),
            text("עיר", 70, 0),
            field(0, 0),
        ];
        assert_eq!(captions(&right_to_left), ["שם", "עיר"]);
        let below = [
            text("Search", 0, 0),
            field(0, 40),
            text("Genre", 0, 62),
            field(0, 94),
            text("Year", 0, 116),
        ];
        assert_eq!(captions(&below), ["Genre", "Year"]);
        let units = [
            text("Width", 0, 0),
            text("Height", 130, 0),
            field(0, 22),
            text("furlongs", 64, 22),
            field(130, 22),
            text("furlongs", 194, 22),
        ];
        assert_eq!(captions(&units), ["Width", "Height"]);
        assert_eq!(
            captions(&[text("Price", 0, 0), text("$", 62, 0), field(124, 0)]),
            ["Price"]
        );
    }

    #[test]
    fn a_text_that_two_fields_could_claim_names_neither() {
        let (text, field) = (
            |words, x, y| at("AXStaticText", words, x, y),
            |x, y| at("AXTextField", "", x, y),
        );
        assert_eq!(
            captions(&[field(0, 0), text("City", 0, 26), field(0, 52)]),
            ["", ""]
        );
        assert_eq!(
            captions(&[field(0, 0), text("City", 66, 0), field(132, 0)]),
            ["", ""]
        );
        assert_eq!(
            captions(&[field(0, 0), text("City:", 0, 26), field(0, 52)]),
            ["", "City:"]
        );
    }
}
