//! Who a client is.

use daiku::{Refusal, Result};
use daiku_net::Credential;
use jsonwebtoken::{Algorithm, DecodingKey, Validation};
use sha2::{Digest, Sha256};

/// The most characters of a name that other players are shown.
const LONGEST_NAME: usize = 64;
/// By how many seconds the clock of a token's maker may differ.
const LEEWAY: u64 = 5;

pub struct Identity {
    pub player: u64,
    pub name: String,
}

#[derive(serde::Deserialize)]
struct TokenClaims {
    sub: String,
    name: Option<String>,
}

/// The owner number of a guest's name, or of a token's `sub`: 63 bits of its SHA-256, and never 0. It is the same on every
/// server, so a save keeps its owners wherever it is hosted.
pub fn player_of(subject: &str) -> u64 {
    let hash: [u8; 32] = Sha256::digest(subject).into();
    (u64::from_be_bytes(std::array::from_fn(|index| hash[index])) >> 1).max(1)
}

pub fn identify(credential: &Credential, secret: Option<&str>) -> Result<Identity> {
    let forbidden = |why: &str| Refusal::Forbidden(why.into());
    let TokenClaims { sub, name } = match (credential, secret) {
        (Credential::Guest(name), None) => TokenClaims { sub: name.clone(), name: None },
        (Credential::Token(token), Some(secret)) => verified(token, secret)?,
        (_, Some(_)) => return Err(forbidden("this server takes no guests: join with a token")),
        (_, None) => return Err(forbidden("this server has no secret to check a token by: join with a name")),
    };
    if sub.trim().is_empty() {
        return Err(forbidden("a player needs a name"));
    }
    let name = name.as_ref().unwrap_or(&sub).chars().filter(|letter| !letter.is_control()).take(LONGEST_NAME).collect();
    Ok(Identity { player: player_of(&sub), name })
}

fn verified(token: &str, secret: &str) -> Result<TokenClaims> {
    let mut validation = Validation::new(Algorithm::HS256);
    validation.set_required_spec_claims(&["exp", "sub"]);
    validation.validate_nbf = true;
    validation.leeway = LEEWAY;
    let decoded =
        DecodingKey::from_secret(secret.as_bytes()).and_then(|key| jsonwebtoken::decode(token, &key, &validation));
    decoded.map(|token| token.claims).map_err(|why| Refusal::Forbidden(format!("the token is not valid: {why}")))
}
