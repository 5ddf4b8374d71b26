//! The role and subrole that Chromium gives a node on macOS.

use super::layout::DomNode;
use super::node::AxNode;

/// Whatever is not listed is an `AXGroup`.
const ROLES: [(&str, &str); 31] = [
    ("AXButton", "button"),
    ("AXCell", "cell gridcell columnheader rowheader"),
    ("AXCheckBox", "checkbox switch"),
    ("AXColorWell", "ColorWell"),
    ("AXComboBox", "combobox"),
    ("AXDateField", "Date DateTime"),
    (
        "AXDisclosureTriangle",
        "DisclosureTriangle DisclosureTriangleGrouped",
    ),
    ("AXHeading", "heading doc-subtitle"),
    (
        "AXImage",
        "image img Canvas SvgRoot graphics-symbol doc-cover",
    ),
    ("AXIncrementor", "spinbutton"),
    ("AXLevelIndicator", "meter"),
    (
        "AXLink",
        "link doc-backlink doc-biblioref doc-glossref doc-noteref",
    ),
    ("AXList", "list listbox DescriptionList"),
    ("AXListMarker", "ListMarker"),
    ("AXMenu", "menu"),
    ("AXMenuBar", "menubar"),
    ("AXMenuItem", "menuitem menuitemcheckbox menuitemradio"),
    ("AXOutline", "tree"),
    ("AXProgressIndicator", "progressbar"),
    ("AXRadioButton", "radio tab"),
    ("AXRadioGroup", "radiogroup"),
    ("AXRow", "row treeitem"),
    ("AXScrollBar", "scrollbar"),
    ("AXSlider", "slider"),
    ("AXSplitter", "separator doc-pagebreak"),
    ("AXStaticText", "StaticText option"),
    ("AXTabGroup", "tablist"),
    ("AXTable", "table grid treegrid"),
    ("AXTextField", "textbox searchbox"),
    ("AXTimeField", "InputTime"),
    ("AXToolbar", "toolbar"),
];

const SUBROLES: [(&str, &str); 32] = [
    ("AXApplicationAlert", "alert"),
    ("AXApplicationAlertDialog", "alertdialog"),
    ("AXApplicationDialog", "dialog"),
    ("AXApplicationGroup", "group feed"),
    ("AXApplicationLog", "log"),
    ("AXApplicationStatus", "status"),
    ("AXApplicationTimer", "timer"),
    ("AXCodeStyleGroup", "code"),
    ("AXContentList", "list"),
    ("AXDefinition", "definition"),
    ("AXDefinitionList", "DescriptionList"),
    ("AXDocument", "document"),
    ("AXDocumentArticle", "article"),
    ("AXDocumentNote", "note"),
    ("AXEmphasisStyleGroup", "emphasis"),
    ("AXLandmarkBanner", "banner"),
    ("AXLandmarkComplementary", "complementary"),
    ("AXLandmarkContentInfo", "contentinfo"),
    ("AXLandmarkForm", "form"),
    ("AXLandmarkMain", "main"),
    ("AXLandmarkNavigation", "navigation"),
    ("AXLandmarkRegion", "region"),
    ("AXLandmarkSearch", "search"),
    ("AXOutlineRow", "treeitem"),
    ("AXSearchField", "searchbox"),
    ("AXStrongStyleGroup", "strong"),
    ("AXSwitch", "switch"),
    ("AXTabButton", "tab"),
    ("AXTabPanel", "tabpanel"),
    ("AXTerm", "term"),
    ("AXUserInterfaceTooltip", "tooltip"),
    ("AXWebApplication", "application"),
];

pub fn among(role: &str, roles: &str) -> bool {
    roles.split(' ').any(|listed| listed == role)
}

fn look_up(table: &[(&'static str, &str)], role: &str) -> Option<&'static str> {
    let row = table.iter().find(|(_, roles)| among(role, roles));
    row.map(|(name, _)| *name)
}

/// A `<select>` that shows one line.
pub fn is_select(node: &AxNode, dom: &DomNode) -> bool {
    node.role() == "combobox" && dom.tag == "SELECT"
}

pub fn mac_role(node: &AxNode, dom: &DomNode) -> (&'static str, Option<&'static str>) {
    let role = node.role();
    let is_password = dom
        .attributes
        .get("type")
        .is_some_and(|kind| kind.eq_ignore_ascii_case("password"));
    let usual = (
        look_up(&ROLES, role).unwrap_or("AXGroup"),
        look_up(&SUBROLES, role),
    );
    match role {
        "RootWebArea" => ("AXWebArea", None),
        "button" if node.get("pressed").is_string() => ("AXCheckBox", Some("AXToggleButton")),
        "button" if node.get("hasPopup").is_string() => ("AXPopUpButton", None),
        _ if is_select(node, dom) => ("AXPopUpButton", None),
        _ if node.is_field() && is_password => (usual.0, Some("AXSecureTextField")),
        _ if node.is_field() && (node.is("multiline") || usual.0 == "AXGroup") => {
            ("AXTextArea", usual.1)
        }
        _ => usual,
    }
}

/// Chromium keeps what is inside such a node to itself.
pub fn is_leaf(node: &AxNode, dom: &DomNode, children: &[&AxNode]) -> bool {
    let only_words = children.len() <= 2 && children.iter().all(|child| child.is_text());
    match node.role() {
        _ if node.is_field() => matches!(dom.tag.as_str(), "INPUT" | "TEXTAREA"),
        "image" | "img" => dom.attributes.contains_key("role"),
        "button" | "checkbox" | "switch" | "radio" | "tab" | "option" => only_words,
        "menuitem" | "menuitemcheckbox" | "menuitemradio" => only_words,
        role => {
            node.is_text()
                || among(
                    role,
                    "ListMarker meter scrollbar spinbutton slider separator progressbar graphics-symbol",
                )
        }
    }
}

pub fn offers_press(node: &AxNode, dom: &DomNode) -> bool {
    const CLICKABLE: &str = "button checkbox ColorWell combobox Date DateTime DisclosureTriangle DisclosureTriangleGrouped \
        InputTime link listbox option menuitem menuitemcheckbox menuitemradio radio spinbutton switch tab";
    // DevTools counts a label and all editable content as clickable, and Blink's accessibility does not.
    let listens = dom.is_clickable && dom.tag != "LABEL" && node.get("editable").is_null();
    !node.is("disabled") && (listens || node.is_field() || among(node.role(), CLICKABLE))
}
