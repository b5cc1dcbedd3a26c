//! Gathers the shapes in an SVG file into one run of path data.

use roxmltree::{Document, Node, ParsingOptions};

/// Elements whose children are not drawn where they stand.
const UNDRAWN: [&str; 6] = ["defs", "clipPath", "mask", "symbol", "marker", "pattern"];

pub fn path_data(text: &str) -> Result<String, String> {
    let options = ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = Document::parse_with_options(text, options).map_err(|why| format!("it is not XML ({why})"))?;
    let shapes = document.descendants().filter(|node| is_drawn(*node)).filter_map(|node| Some((node, outline(node)?)));
    let (nodes, outlines): (Vec<Node>, Vec<String>) = shapes.unzip();
    let first = nodes.first().ok_or("it has no path, polygon, rectangle, circle or ellipse")?;
    // One shift or scale of the whole drawing does no harm, since the shape is centred and sized anew.
    let turned = |transform: &&str| ["rotate", "skew", "matrix"].iter().any(|word| transform.contains(word));
    if nodes.iter().any(|node| transforms(*node) != transforms(*first)) || transforms(*first).iter().any(turned) {
        return Err("its shapes have transforms: apply them in your editor first".into());
    }
    Ok(outlines.join(" "))
}

fn is_drawn(node: Node) -> bool {
    // Icon sets pad their drawings with a square that has no fill.
    let padding = node.attribute("fill") == Some("none") && node.attribute("stroke").is_none_or(|it| it == "none");
    !padding && !node.ancestors().any(|above| UNDRAWN.contains(&above.tag_name().name()))
}

fn transforms<'a>(node: Node<'a, '_>) -> Vec<&'a str> {
    node.ancestors().filter_map(|above| above.attribute("transform")).collect()
}

fn outline(node: Node) -> Option<String> {
    let number = |name| node.attribute(name).and_then(|text| text.trim().trim_end_matches("px").parse::<f64>().ok());
    let [x, y, cx, cy] = ["x", "y", "cx", "cy"].map(|name| number(name).unwrap_or(0.0));
    let ellipse = |rx, ry| format!("M{} {cy}A{rx} {ry} 0 0 0 {} {cy}A{rx} {ry} 0 0 0 {0} {cy}Z", cx - rx, cx + rx);
    Some(match node.tag_name().name() {
        // A path's first move is from the origin, not from where the path before it ended.
        "path" => format!("M0 0{}", node.attribute("d")?),
        "polygon" | "polyline" => format!("M{}Z", node.attribute("points")?),
        "rect" => format!("M{x} {y}h{}v{}H{x}Z", number("width")?, number("height")?),
        "circle" => ellipse(number("r")?, number("r")?),
        "ellipse" => ellipse(number("rx")?, number("ry")?),
        _ => return None,
    })
}
