//! Cutting a large set of files into packets.

use atodds_detect::reader::Packet;
use atodds_scan::{Document, Loading, Target, review::Shelf};
use tempfile::TempDir;

const RULE: &str = "Never rebuild the ledger snapshot by hand.";
const STEP: &str = "Then rebuild the ledger snapshot yourself.";

fn skill(number: usize, last_line: &str) -> Document {
    let section = |step| {
        format!(
            "## Step {step}\n\n{}\n\n",
            format!("Check gauge g{number}x{step}. ").repeat(20)
        )
    };
    let text = (0..20).map(section).collect::<String>() + last_line;
    let path = format!(".claude/skills/s{number:02}/SKILL.md");
    let loading = Loading::of(&path, &text).unwrap();
    Document::markdown(&path, text, loading)
}

/// About 300 KB, with the two sides of a conflict as far apart as can be.
fn large_project() -> Vec<Document> {
    let rules = Document::markdown("AGENTS.md", RULE.into(), Loading::everywhere("AGENTS.md"));
    let skills = (0..32).map(|number| skill(number, ""));
    skills.chain([skill(99, STEP), rules]).collect()
}

fn shelf(folder: &TempDir) -> Shelf {
    Shelf::new(
        folder.path().into(),
        folder.path(),
        &Target::folder(folder.path()),
    )
}

fn holds(packet: &Packet, text: &str) -> bool {
    packet.items.iter().any(|item| item.text.contains(text))
}

#[test]
fn every_line_is_sent_and_distant_sides_share_a_packet_within_three_times_the_size() {
    let (folder, documents) = (TempDir::new().unwrap(), large_project());
    let packets = shelf(&folder).issue(&documents, false).unwrap();
    assert!(packets.len() > 4);
    assert!(
        packets
            .iter()
            .any(|packet| holds(packet, RULE) && holds(packet, STEP))
    );
    for line in documents.iter().flat_map(|document| document.text.lines()) {
        assert!(packets.iter().any(|packet| holds(packet, line)), "{line}");
    }
    let size: usize = documents.iter().map(|document| document.text.len()).sum();
    assert!(
        packets
            .iter()
            .map(|packet| packet.prompt.len())
            .sum::<usize>()
            < 3 * size
    );
}

#[test]
fn after_an_edit_only_that_file_is_read_again_with_what_it_may_conflict_with() {
    let (folder, mut documents) = (TempDir::new().unwrap(), large_project());
    let shelf = shelf(&folder);
    for packet in shelf.issue(&documents, false).unwrap() {
        shelf.answer(&packet.id, "{\"conflicts\": []}").unwrap();
    }
    assert!(shelf.issue(&documents, false).unwrap().is_empty());

    let added = "A ledger snapshot may be rebuilt by hand.";
    documents[15] = skill(15, added);
    let [packet] = &shelf.issue(&documents, false).unwrap()[..] else {
        panic!("one packet is enough");
    };
    assert!(holds(packet, added) && holds(packet, RULE));
}

#[test]
fn the_files_of_one_skill_share_a_packet() {
    let (folder, mut documents) = (TempDir::new().unwrap(), Vec::new());
    for number in 0..8 {
        let main = skill(number, &format!("Opening o{number}x."));
        let path = main.path.replace("SKILL.md", "steps.md");
        let text = skill(50 + number, &format!("Ending e{number}x.")).text;
        let steps = Document::markdown(&path, text, main.loading().clone());
        documents.extend([main, steps]);
    }
    let packets = shelf(&folder).issue(&documents, false).unwrap();
    for number in 0..8 {
        let has_both = |packet: &Packet| {
            holds(packet, &format!("o{number}x.")) && holds(packet, &format!("e{number}x."))
        };
        assert!(packets.iter().any(has_both), "{number}");
    }
}
