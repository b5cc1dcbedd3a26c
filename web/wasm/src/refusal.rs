//! Refusals as JavaScript's errors.

use daiku::Refusal;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "../dist/refusal.js")]
extern "C" {
    #[wasm_bindgen(js_name = Refusal)]
    type JsRefusal;

    #[wasm_bindgen(constructor, js_class = "Refusal")]
    fn new(code: &str, message: &str) -> JsRefusal;
}

/// What an exported function throws.
pub struct Thrown(Refusal);

pub type Result<T = ()> = std::result::Result<T, Thrown>;

impl From<Refusal> for Thrown {
    fn from(refusal: Refusal) -> Self {
        Self(refusal)
    }
}

impl From<Thrown> for JsValue {
    fn from(Thrown(refusal): Thrown) -> Self {
        JsRefusal::new(refusal.code(), &refusal.to_string()).into()
    }
}
