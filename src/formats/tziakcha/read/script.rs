//! The site's own encoding of a step: base64 of zlib of its JSON.

use std::io::Read;

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::Reader;
use super::wire::Step;
use crate::formats::field::only_value;
use crate::formats::text::{Inflater, Position, json};
use crate::formats::tziakcha::DECODED;
use crate::limits;
use crate::violation::{At, Code};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// A zlib header's first byte makes an `e` in base64.
pub fn could_be_one(script: &str) -> bool {
    script == DECODED || (script.starts_with('e') && script.len() > 100 && !script.contains(' '))
}

/// Returns how many bytes it decoded.
pub fn with_step(script: &str, reader: &mut Reader, read: impl FnOnce(&mut Reader, &Step)) -> usize {
    let mut json = Vec::with_capacity(8 << 10);
    if let Err((code, message)) = decode(script, &mut json) {
        reader.out.add(code, At::top("script"), message);
        return json.len();
    }
    let end = json.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    match only_value::<Step>(&json[..end]) {
        Ok(step) => {
            if let Some(step) = step.required(At::top("script"), &mut reader.out) {
                read(reader, step);
            }
        }
        Err(error) => {
            let (code, message) = json::explain(&json[..end], &error, Position::START);
            reader.out.add(code, At::top("script"), format_args!("once decoded, {message}"));
        }
    }
    json.len()
}

fn decode(script: &str, json: &mut Vec<u8>) -> Result<(), (Code, String)> {
    let zlib = BASE64
        .decode(script.trim_end_matches('\0').trim())
        .map_err(|error| (Code::BadBase64, format!("expected base64: {error}")))?;
    Inflater::zlib(&zlib[..])
        .take(limits::SCRIPT_BYTES as u64 + 1)
        .read_to_end(json)
        .map_err(|error| (Code::BadZlib, format!("expected a whole zlib stream: {error}")))?;
    if json.len() > limits::SCRIPT_BYTES {
        return Err((
            Code::TooLarge,
            format!("it decodes to more than the limit of {} MiB", limits::SCRIPT_BYTES >> 20),
        ));
    }
    Ok(())
}
