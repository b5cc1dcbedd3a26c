//! How large a drawing is once all its references are followed, found without following any twice.
//!
//! A few lines of `use`, masks or markers that refer to each other can stand for billions of elements.

use roxmltree::{Document, Node, NodeId};
use rustc_hash::FxHashMap;

use super::styles::{self, Styles};
use super::{modern, numbers};
use crate::limits;
use crate::refusal::{Refusal, Result, at_most};

/// Work is counted in segments of a path. An element costs this many.
const ELEMENT: usize = 32;
/// This many bytes of properties, or steps of matching a style sheet, cost as much as one segment.
const BYTES_TO_A_SEGMENT: usize = 16;
const MOST_WORK: usize = ELEMENT * limits::DRAWING_ELEMENTS;
const SVG_NAMESPACE: &str = "http://www.w3.org/2000/svg";
/// The elements that a property can name by `url(#…)`.
const RESOURCES: [&str; 7] = ["clipPath", "mask", "filter", "marker", "pattern", "linearGradient", "radialGradient"];

/// What a drawing holds that `usvg` leaves out without a word.
#[derive(Default)]
pub(super) struct Findings {
    pub has_text: bool,
    pub has_images: bool,
    pub has_non_scaling_strokes: bool,
}

/// Refuses a drawing that is too large or too deep to resolve.
pub(super) fn survey(document: &Document) -> Result<Findings> {
    numbers::check_percentages(document.root_element())?;
    let sheets = styles::sheets(document)?;
    let mut by_id: FxHashMap<&str, Vec<Node>> = FxHashMap::default();
    for node in document.descendants() {
        for id in node.attributes().filter(|attribute| attribute.name() == "id") {
            by_id.entry(id.value()).or_default().push(node);
        }
    }
    let mut survey = Survey {
        styles: Styles::new(&sheets),
        by_id,
        weights: FxHashMap::default(),
        work_done: 0,
        findings: Findings::default(),
    };
    survey.weigh(document.root_element(), 1)?;
    Ok(survey.findings)
}

pub(super) fn too_many_elements() -> Refusal {
    let most = limits::DRAWING_ELEMENTS;
    Refusal::TooLarge(format!("with all that it refers to, the drawing is past the limit of {most} elements"))
}

/// The size of an element, with all that it holds and refers to.
#[derive(Clone, Copy)]
struct Weight {
    work: usize,
    /// Each may inherit a paint.
    shapes: usize,
    /// Each may inherit a marker.
    segments: usize,
    depth: usize,
}

impl Weight {
    /// Adds what is drawn in the element's place, and inherits from it.
    fn hold(&mut self, inner: Self) -> Result<()> {
        self.shapes += inner.shapes;
        self.segments += inner.segments;
        self.refer(inner, 1)
    }

    fn refer(&mut self, to: Self, times: usize) -> Result<()> {
        self.work = self.work.saturating_add(to.work.saturating_mul(times));
        self.depth = self.depth.max(to.depth + 1);
        if self.work > MOST_WORK { Err(too_many_elements()) } else { Ok(()) }
    }
}

struct Survey<'a, 'input> {
    styles: Styles<'a>,
    by_id: FxHashMap<&'a str, Vec<Node<'a, 'input>>>,
    /// None while an element is being weighed.
    weights: FxHashMap<NodeId, Option<Weight>>,
    /// The survey's own work, which has the same bound.
    work_done: usize,
    findings: Findings,
}

impl<'a, 'input> Survey<'a, 'input> {
    fn weigh(&mut self, element: Node<'a, 'input>, depth: usize) -> Result<Weight> {
        at_most("levels of nesting in a drawing", depth, limits::DRAWING_DEPTH)?;
        let weight = match self.weights.get(&element.id()) {
            Some(Some(weight)) => *weight,
            Some(None) => {
                let id = element.attribute("id").unwrap_or_default();
                return Err(Refusal::Corrupt(format!("the element #{id:.40} refers to itself")));
            }
            None => {
                self.weights.insert(element.id(), None);
                let weight = self.weigh_anew(element, depth)?;
                self.weights.insert(element.id(), Some(weight));
                weight
            }
        };
        at_most("levels of nesting in a drawing", depth + weight.depth, limits::DRAWING_DEPTH)?;
        Ok(weight)
    }

    fn weigh_anew(&mut self, element: Node<'a, 'input>, depth: usize) -> Result<Weight> {
        let name = element.tag_name().name();
        let (properties, work) = self.properties(element)?;
        let segments = numbers::segments(element, MOST_WORK)?;
        self.spend(segments)?;
        let work = ELEMENT + work + segments + element.children().count();
        let mut weight = Weight { work, shapes: usize::from(segments > 0), segments, depth: 0 };
        if matches!(element.tag_name().namespace(), None | Some(SVG_NAMESPACE)) {
            self.note(element, &properties)?;
        }

        for child in element.children().filter(Node::is_element) {
            weight.hold(self.weigh(child, depth + 1)?)?;
        }
        for &(property, value) in &properties {
            for target in self.targets(name, property, value)? {
                let inner = self.weigh(target, depth + 1)?;
                if property == "href" { weight.hold(inner)? } else { weight.refer(inner, uses(target, weight))? }
            }
        }
        if matches!(name, "marker" | "pattern" | "mask" | "filter") {
            self.add_inherited(element, &mut weight, depth)?;
        }
        Ok(weight)
    }

    /// What is in a resource inherits from where the resource stands, not from what refers to it.
    fn add_inherited(&mut self, resource: Node<'a, 'input>, weight: &mut Weight, depth: usize) -> Result<()> {
        for ancestor in resource.ancestors().skip(1).filter(Node::is_element) {
            for (property, value) in self.properties(ancestor)?.0 {
                if !matches!(property, "fill" | "stroke") && !property.starts_with("marker") {
                    continue;
                }
                for target in self.targets("", property, value)?.into_iter().filter(|&target| target != resource) {
                    let inner = self.weigh(target, depth + 1)?;
                    weight.refer(inner, uses(target, *weight))?;
                }
            }
        }
        Ok(())
    }

    /// An element's properties, and the work of finding and reading them.
    fn properties(&mut self, element: Node<'a, 'input>) -> Result<(Vec<(&'a str, &'a str)>, usize)> {
        let (properties, steps) = self.styles.properties(element)?;
        let bytes: usize = properties.iter().map(|(name, value)| name.len() + value.len()).sum();
        let work = (steps + bytes) / BYTES_TO_A_SEGMENT;
        self.spend(1 + work)?;
        Ok((properties, work))
    }

    fn spend(&mut self, work: usize) -> Result<()> {
        self.work_done += work;
        if self.work_done > MOST_WORK { Err(too_many_elements()) } else { Ok(()) }
    }

    /// The elements that a property may refer to. An id may have been given to several.
    fn targets(&mut self, element: &str, property: &str, value: &str) -> Result<Vec<Node<'a, 'input>>> {
        let ids: Vec<&str> = match (element, property) {
            ("a", "href") => Vec::new(),
            (_, "href") => svgtypes::IRI::from_str(value).map(|iri| iri.0).into_iter().collect(),
            _ => value.split("url(").skip(1).filter_map(id_in_url).collect(),
        };
        let mut targets = Vec::new();
        for id in ids {
            let named = self.by_id.get(id).map_or(&[][..], Vec::as_slice);
            let searched = named.len();
            match (element, property) {
                ("use", "href") => targets.extend(named.iter().find(|node| node.attribute("id") == Some(id))),
                ("feImage", "href") => targets.extend(named),
                _ => targets.extend(named.iter().filter(|node| RESOURCES.contains(&node.tag_name().name()))),
            }
            self.spend(searched)?;
        }
        Ok(targets)
    }

    fn note(&mut self, element: Node, properties: &[(&str, &str)]) -> Result<()> {
        let name = element.tag_name().name();
        self.findings.has_text |= matches!(name, "text" | "flowRoot" | "foreignObject");
        self.findings.has_images |= name == "image";
        let is_transformed = properties.iter().any(|&(property, _)| property == "transform");
        for (place, &(property, value)) in properties.iter().enumerate() {
            self.findings.has_non_scaling_strokes |= (property, value) == ("vector-effect", "non-scaling-stroke");
            if is_transformed || property != "transform-box" {
                modern::require_understood(name, property, value, place >= element.attributes().len())?;
            }
        }
        Ok(())
    }
}

/// How many times a resource may be resolved for the element that names it.
fn uses(resource: Node, user: Weight) -> usize {
    match resource.tag_name().name() {
        "marker" => user.segments + 2 * user.shapes,
        "clipPath" | "mask" | "filter" => 1,
        _ => user.shapes,
    }
}

/// The id in what follows `url(`.
fn id_in_url(rest: &str) -> Option<&str> {
    let rest = rest.trim_start();
    match rest.strip_prefix(['"', '\'']) {
        Some(quoted) => quoted.trim_start().strip_prefix('#')?.split(&rest[..1]).next().map(str::trim_end),
        None => rest.strip_prefix('#')?.split([' ', ')']).next(),
    }
}
