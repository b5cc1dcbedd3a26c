//! The properties that may apply to an element, with a bound on the work of matching style sheets.

use std::cell::Cell;

use roxmltree::{Document, Node};
use simplecss::{AttributeOperator, DeclarationTokenizer, PseudoClass, StyleSheet};

use crate::refusal::{Result, require};

/// The most selectors times declarations. Each selector of a group gets its own copy of the group's declarations.
const MOST_PAIRS: usize = 1 << 23;
/// The steps that matching one element may take. A long selector backtracks, by a power of the element's depth.
const MOST_STEPS: usize = 1 << 20;

/// The text of each style sheet.
pub(super) fn sheets(document: &Document) -> Result<Vec<String>> {
    let elements = document.descendants().filter(|node| node.tag_name().name() == "style");
    let text_of = |style: Node| style.children().filter(Node::is_text).filter_map(|child| child.text()).collect();
    let sheets: Vec<String> = elements.map(text_of).collect();
    let count = |mark: char| sheets.iter().map(|sheet| sheet.matches(mark).count()).sum::<usize>();
    // The rules so far are sorted again after each sheet.
    let pairs = (count(',') + sheets.len()).saturating_mul(count(':'));
    require!(pairs <= MOST_PAIRS, TooLarge, "its style sheets are past the limit of intricacy");
    Ok(sheets)
}

pub(super) struct Styles<'a>(StyleSheet<'a>);

impl<'a> Styles<'a> {
    pub fn new(sheets: &'a [String]) -> Self {
        let mut all = StyleSheet::new();
        for sheet in sheets {
            all.parse_more(sheet);
        }
        Self(all)
    }

    /// Every name and value given to an element, overridden or not, with its attributes first, and the steps that it
    /// took to find them.
    pub fn properties(&self, node: Node<'a, '_>) -> Result<(Vec<(&'a str, &'a str)>, usize)> {
        let mut properties: Vec<_> = node.attributes().map(|attribute| (attribute.name(), attribute.value())).collect();
        let inline = DeclarationTokenizer::from(node.attribute("style").unwrap_or_default());
        properties.extend(inline.map(|declaration| (declaration.name, declaration.value)));
        let steps = Cell::new(self.0.rules.len());
        for rule in self.0.rules.iter().filter(|rule| rule.selector.matches(&Counted { node, steps: &steps })) {
            properties.extend(rule.declarations.iter().map(|declaration| (declaration.name, declaration.value)));
        }
        require!(steps.get() <= MOST_STEPS, TooLarge, "its style sheets are past the limit of intricacy");
        Ok((properties, steps.get()))
    }
}

/// An element that counts the steps taken through it, and has no relatives once they run out.
struct Counted<'a, 'input> {
    node: Node<'a, 'input>,
    steps: &'a Cell<usize>,
}

impl Counted<'_, '_> {
    fn step(&self, count: usize) -> bool {
        self.steps.set(self.steps.get().saturating_add(count));
        self.steps.get() <= MOST_STEPS
    }
}

impl simplecss::Element for Counted<'_, '_> {
    fn parent_element(&self) -> Option<Self> {
        self.node.parent_element().filter(|_| self.step(1)).map(|node| Self { node, ..*self })
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        // Matching recurses once for each sibling in a selector, so these steps cost stack as well.
        const COST: usize = MOST_STEPS / 1024;
        let mut earlier = self.node.prev_siblings().skip(1).take_while(|_| self.step(1));
        earlier.find(Node::is_element).filter(|_| self.step(COST)).map(|node| Self { node, ..*self })
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.node.tag_name().name() == name
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator<'_>) -> bool {
        self.step(1 + self.node.attributes().len() / 16)
            && self.node.attribute(name).is_some_and(|value| self.step(value.len() / 16) && operator.matches(value))
    }

    fn pseudo_class_matches(&self, class: PseudoClass<'_>) -> bool {
        let mut earlier = self.node.prev_siblings().skip(1).take_while(|_| self.step(1));
        class == PseudoClass::FirstChild && !earlier.any(|node| node.is_element())
    }
}
