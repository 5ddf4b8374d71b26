//! The system's Save and Open panels: their parts, the folder that they show, and their questions.

use super::reading::Reading;
use super::{NodeRef, matching, surface};
use crate::text;
use std::path::Path;

/// What Replace is called. Another button is never taken for it, since the panel asks other things too.
#[rustfmt::skip]
const REPLACE: [&str; 24] = [
    "Replace", "Ersetzen", "Remplacer", "Reemplazar", "Sostituisci", "Substituir", "Vervang", "Ersätt",
    "Erstat", "Erstatt", "Korvaa", "Zastąp", "Nahradit", "Değiştir", "Заменить", "Замінити", "置き換え",
    "替换", "取代", "대치", "החלף", "החלפה", "استبدال", "Ganti",
];
/// The folders that macOS shows under a translated name, each with the commoner translations.
#[rustfmt::skip]
const STANDARD_FOLDERS: [&[&str]; 11] = [
    &["Desktop", "Schreibtisch", "Bureau", "Escritorio", "Scrivania", "Mesa", "Bureaublad", "Skrivbord",
      "Рабочий стол", "デスクトップ", "桌面", "데스크탑"],
    &["Documents", "Dokumente", "Documentos", "Documenti", "Documenten", "Dokument", "Документы", "書類",
      "文稿", "文件", "문서"],
    &["Downloads", "Téléchargements", "Descargas", "Download", "Hämtade filer", "Загрузки", "ダウンロード",
      "下载", "下載項目", "다운로드"],
    &["Pictures", "Bilder", "Images", "Imágenes", "Immagini", "Изображения", "ピクチャ", "图片", "사진"],
    &["Music", "Musik", "Musique", "Música", "Musica", "Музыка", "ミュージック", "音乐", "음악"],
    &["Movies", "Filme", "Vidéos", "Películas", "Filmati", "Фильмы", "ムービー", "影片", "동영상"],
    &["Applications", "Programme", "Aplicaciones", "Applicazioni", "Программы", "アプリケーション", "应用程序"],
    &["com~apple~CloudDocs", "iCloud Drive"], &["Public"], &["Library"], &["Shared"],
];

fn has_id(el: NodeRef, id: &str) -> bool {
    el.identifier.as_deref() == Some(id)
}

pub fn name_field(panel: NodeRef<'_>) -> Option<NodeRef<'_>> {
    let mut fields = panel.descendants().filter(|el| el.takes_text());
    let is_labelled = |el: &NodeRef| {
        ["Save As", "Export As"]
            .iter()
            .any(|label| matching::is_named(label)(el))
    };
    fields
        .clone()
        .find(|el| has_id(*el, "saveAsNameTextField"))
        .or_else(|| fields.find(is_labelled))
}

pub fn find_panel(reading: &Reading) -> Option<NodeRef<'_>> {
    let is_panel = |el: &NodeRef| {
        let opens = || {
            surface::buttons(*el)
                .iter()
                .any(|b| matching::is_named("Open")(b) || matching::is_named("Choose")(b))
        };
        has_id(*el, "save-panel")
            || has_id(*el, "open-panel")
            || (el.is_dialog() && (name_field(*el).is_some() || opens()))
    };
    reading.elements().find(is_panel)
}

/// A sheet that lies over the panel: Go to Folder, or a question.
pub fn over_panel(reading: &Reading) -> Option<NodeRef<'_>> {
    let panel = find_panel(reading)?;
    surface::sheet(reading).filter(|sheet| sheet.at > panel.at)
}

/// The folder that a Save panel's Where pop-up shows, without a suffix such as " — iCloud".
pub fn shown_folder(panel: NodeRef<'_>) -> Option<&str> {
    let is_where = |el: &NodeRef| {
        has_id(*el, "where popup") || (el.is("AXPopUpButton") && matching::is_named("Where")(el))
    };
    let shown = panel.descendants().find(is_where)?.value_text()?;
    shown
        .rsplit_once(" — ")
        .map(|(name, _)| name)
        .or(Some(shown))
}

/// Whether a panel that showed `before`, and now shows `shown`, is in a folder.
pub fn is_in_folder(folder: &str, shown: &str, before: Option<&str>) -> bool {
    let name = Path::new(folder)
        .file_name()
        .and_then(|name| name.to_str())
        .unwrap_or_default();
    let is = |a: &str, b: &str| text::fold(a.trim()) == text::fold(b.trim());
    let standard = |name: &str| {
        STANDARD_FOLDERS
            .iter()
            .position(|names| names.iter().any(|known| is(known, name)))
    };
    let own = STANDARD_FOLDERS.iter().position(|names| names[0] == name);
    // The root has the name of its volume.
    let is_translated = own.is_some() || name.is_empty() || name.ends_with(".localized");
    let has_moved = before != Some(shown)
        && standard(shown).is_none()
        && !folder.split('/').any(|part| is(part, shown));
    let is_named = is(name, shown)
        || name
            .rsplit_once(" — ")
            .is_some_and(|(start, _)| is(start, shown));
    is_named || (own.is_some() && standard(shown) == own) || (is_translated && has_moved)
}

/// The button that replaces the file, if that is what a sheet asks about.
pub fn replace_button<'t>(sheet: NodeRef<'t>, name: &str) -> Option<NodeRef<'t>> {
    let (name, is_quote) = (text::fold(name), |c: char| "\"'„«»「」『』".contains(c));
    let stem = name.rsplit_once('.').map_or(&*name, |(stem, _)| stem);
    // The panel may hide the extension, or add one.
    let is_file = |quoted: &str| {
        quoted == stem
            || quoted == name
            || quoted
                .rsplit_once('.')
                .is_some_and(|(start, _)| start == name)
    };
    let names_file = |words: &str| {
        let words = text::fold(words);
        words.split(is_quote).skip(1).map(str::trim).any(is_file)
            || text::has_words(&words.replace(['?', ','], " "), &name)
            || words.contains("already exists")
    };
    let buttons = surface::buttons(sheet);
    let replace = buttons
        .into_iter()
        .find(|el| REPLACE.iter().any(|title| matching::is_named(title)(el)));
    replace.filter(|_| {
        sheet
            .descendants()
            .filter_map(NodeRef::words)
            .any(names_file)
    })
}

#[cfg(test)]
mod tests {
    use super::is_in_folder;

    #[test]
    fn only_a_standard_folder_may_show_under_another_name() {
        assert!(is_in_folder("/tmp/Cafe\u{301}/", "Café", Some("old")));
        assert!(is_in_folder("/Users/a/Documents/", "문서", Some("문서")));
        assert!(is_in_folder("/Users/a/Documents/", "Έγγραφα", Some("old")));
        assert!(!is_in_folder("/Users/a/Documents/", "old", Some("old")));
        assert!(!is_in_folder(
            "/Users/a/Documents/",
            "Schreibtisch",
            Some("old")
        ));
        assert!(!is_in_folder("/tmp/new/", "tmp", Some("old")));
    }
}
