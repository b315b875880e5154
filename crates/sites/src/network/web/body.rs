//! What a POST carries.

use crate::Language;

pub struct Body {
    pub(super) content_type: String,
    pub(super) text: String,
}

impl Body {
    pub fn json(value: &serde_json::Value) -> Body {
        Body { content_type: "application/json".into(), text: value.to_string() }
    }

    pub fn form(fields: &[(&str, &str)]) -> Body {
        let text = form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish();
        Body { content_type: "application/x-www-form-urlencoded".into(), text }
    }

    /// Fields and one source file. ureq's multipart feature would add a table of every file type to
    /// the build.
    pub fn multipart(
        fields: &[(&str, &str)],
        file_field: &str,
        source: &str,
        language: Language,
    ) -> Body {
        let mut parts: Vec<String> =
            fields.iter().map(|(name, value)| format!("name=\"{name}\"\r\n\r\n{value}")).collect();
        parts.push(format!(
            "name=\"{file_field}\"; filename=\"main.{}\"\r\n\
             Content-Type: application/octet-stream\r\n\r\n{}",
            language.extension(),
            source
        ));
        let boundary = (0u64..)
            .map(|number| format!("judge-boundary-{number:016x}"))
            .find(|boundary| !parts.iter().any(|part| part.contains(boundary)))
            .expect("a file cannot hold every boundary");
        let mut text = String::new();
        for part in parts {
            text += &format!("--{boundary}\r\nContent-Disposition: form-data; {part}\r\n");
        }
        text += &format!("--{boundary}--\r\n");
        Body { content_type: format!("multipart/form-data; boundary={boundary}"), text }
    }
}
