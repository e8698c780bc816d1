//! `docs/reference` has every route and every error code.

mod generated;
#[path = "generated/reference.rs"]
mod reference;

use brickpong_protocol::ErrorCode;
use reference::{assert_page, table};
use serde_json::Value;

#[test]
fn the_page_of_errors_is_current() {
    let schema = schemars::schema_for!(ErrorCode).to_value();
    let rows = schema["oneOf"].as_array().unwrap().iter().map(|variant| {
        let meaning = variant["description"].as_str().unwrap_or_else(|| panic!("{variant} has no comment"));
        let code: ErrorCode = serde_json::from_value(variant["const"].clone()).unwrap();
        [format!("`{code}`"), code.close_code().to_string(), meaning.to_owned()]
    });
    let intro = "The `code` of an `error` on a socket, and of a failure over HTTP. On a socket a fatal one is followed by \
                 this close\ncode, and [the protocol](../protocol.md#from-the-server) says what to do about each.";
    assert_page(
        "errors",
        "Error codes",
        &format!("{intro}\n\n{}", table(["code", "close", "meaning"], rows)),
    );
}

/// Made from `openapi.json`, whose own test runs before this one.
#[test]
fn the_page_of_routes_is_current() {
    let document = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/schemas/openapi.json"));
    let document: Value = serde_json::from_slice(&document.unwrap()).unwrap();
    let mut body = "[openapi.json](../schemas/openapi.json) has every parameter and field, under the names of these types. \
                    A failure has a\n4xx or 5xx status, and a body with a [`code`](errors.md) and a `message`.\n\n"
        .to_owned();
    for (heading, is_admin) in [("For everyone", false), ("For the operator", true)] {
        let paths = entries(&document["paths"]).filter(|(path, _)| path.starts_with("/admin") == is_admin);
        let rows = paths.flat_map(|(path, methods)| {
            entries(methods).map(move |(method, operation)| route_row(method, path, operation))
        });
        body +=
            &format!("## {heading}\n\n{}", table(["route", "meaning", "bearer", "takes", "answers"], rows));
    }
    let bearers = entries(&document["components"]["securitySchemes"])
        .map(|(name, scheme)| [format!("`{name}`"), text(&scheme["description"])]);
    body += &format!("## Bearers\n\n{}", table(["bearer", "is"], bearers));
    assert_page("routes", "HTTP routes", &body);
}

fn route_row(method: &str, path: &str, operation: &Value) -> [String; 5] {
    let in_query = items(&operation["parameters"]).filter(|parameter| parameter["in"] == "query");
    let mut takes: Vec<_> = in_query.map(|parameter| format!("`?{}`", text(&parameter["name"]))).collect();
    takes.extend(body_types(&operation["requestBody"]));
    let bearer = |option| entries(option).next().map_or("none".to_owned(), |(name, _)| format!("`{name}`"));
    [
        format!("`{} {path}`", method.to_uppercase()),
        text(&operation["summary"]),
        items(&operation["security"]).map(bearer).collect::<Vec<_>>().join(" or "),
        takes.join(", "),
        body_types(&operation["responses"]["200"]).collect::<Vec<_>>().join(", "),
    ]
}

fn body_types(body: &Value) -> impl Iterator<Item = String> {
    let name = |schema: &Value| Some(schema["$ref"].as_str()?.rsplit_once('/')?.1.to_owned());
    entries(&body["content"]).map(move |(media_type, content)| {
        let list = || Some(format!("[{}]", name(&content["schema"]["items"])?));
        format!("`{}`", name(&content["schema"]).or_else(list).unwrap_or_else(|| media_type.clone()))
    })
}

fn entries(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn text(value: &Value) -> String {
    value.as_str().unwrap().to_owned()
}
