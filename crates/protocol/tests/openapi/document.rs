//! An OpenAPI document, a route at a time.

use brickpong_protocol::Refusal;
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Value, json};

pub(crate) struct Document {
    pub(crate) schemas: SchemaGenerator,
    pub(crate) paths: Value,
}

impl Document {
    pub(crate) fn json<T: JsonSchema>(&mut self) -> Value {
        json!({ "application/json": { "schema": self.schemas.subschema_for::<T>() } })
    }

    pub(crate) fn add(
        &mut self,
        route: &str,
        summary: &str,
        parameters: &[&Value],
        content: Value,
    ) -> &mut Value {
        let (method, path) = route.split_once(' ').unwrap();
        let refusal =
            json!({ "description": "A refusal, which names its cause.", "content": self.json::<Refusal>() });
        let operation = &mut self.paths[path][method.to_lowercase()];
        *operation = json!({
            "summary": summary,
            "parameters": parameters,
            "responses": { "200": { "description": "Done.", "content": content }, "default": refusal },
        });
        operation
    }

    pub(crate) fn get<T: JsonSchema>(&mut self, path: &str, summary: &str, parameters: &[&Value]) {
        let content = self.json::<T>();
        self.add(&format!("GET {path}"), summary, parameters, content);
    }
}

pub(crate) fn parameter(place: &str, name: &str, kind: &str, description: &str) -> Value {
    json!({ "in": place, "name": name, "required": place == "path", "description": description, "schema": { "type": kind } })
}
