//! The points of a GeoJSON file (RFC 7946), or of one with a feature on each line.

use std::collections::BTreeMap;

use joinbench_geometry::Point;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::columns::{SETTING, bad_setting};
use super::crs;
use super::names::usual_id;
use super::nodes::{Nodes, plain_coordinate};
use crate::record::json_error;
use crate::refusal::Expected;
use crate::tally::Tally;
use crate::text::{LineFinder, text_of};
use crate::{ColumnUse, FormatError, LoadedDeployment, PositionLayout};

/// Collections within collections.
const MAX_DEPTH: usize = 8;

/// Any GeoJSON object. Its parts stay text until they are needed, so a large file makes no tree.
#[derive(Deserialize)]
#[serde(expecting = "a GeoJSON object")]
struct Object<'a> {
    #[serde(rename = "type")]
    kind: Option<String>,
    #[serde(borrow, alias = "geometries")]
    features: Option<Vec<&'a RawValue>>,
    geometry: Option<&'a RawValue>,
    coordinates: Option<&'a RawValue>,
    id: Option<&'a RawValue>,
    properties: Option<&'a RawValue>,
    crs: Option<&'a RawValue>,
}

struct Reader<'a> {
    lines: LineFinder<'a>,
    nodes: Nodes,
    /// The property that the user chose for ids, or `_` for none.
    id_property: Option<&'a str>,
    id_source: Option<String>,
    features: usize,
    all_named: bool,
    has_z: bool,
    other_geometries: usize,
    unplaced: Tally,
    /// Whether the user has said if the coordinates are degrees.
    is_settled: bool,
    crs: Option<&'a str>,
}

pub(super) fn read(text: &str, setting: Option<&str>) -> Result<LoadedDeployment, FormatError> {
    let mut reader = Reader {
        lines: LineFinder::new(text),
        nodes: Nodes::new(true),
        id_property: None,
        id_source: None,
        features: 0,
        all_named: true,
        has_z: false,
        other_geometries: 0,
        unplaced: Tally::default(),
        is_settled: false,
        crs: None,
    };
    setting.map_or(Ok(()), |setting| reader.apply(setting))?;
    for document in serde_json::Deserializer::from_str(text).into_iter::<&RawValue>() {
        let document = document.map_err(|error| json_error(&error))?;
        match serde_json::from_str::<Vec<&RawValue>>(document.get()) {
            Ok(list) => list.into_iter().try_for_each(|item| reader.visit(item, None, 0))?,
            Err(_) => reader.visit(document, None, 0)?,
        }
    }
    reader.finish()
}

impl<'a> Reader<'a> {
    fn apply(&mut self, setting: &'a str) -> Result<(), FormatError> {
        let parts = setting.split([',', ';']).filter(|part| !part.trim().is_empty());
        let parts: Vec<_> = parts.map(|part| SETTING.parse(part)).collect::<Result<_, _>>()?;
        let mut parts = parts.concat();
        if let Some(at) = parts.iter().position(|part| matches!(part, ("id", Some(_)))) {
            self.id_property = parts.remove(at).1;
        }
        match parts[..] {
            [] if self.id_property.is_some() => {}
            [("x", None), ("y", None)] => self.nodes.is_geographic = false,
            [("lon", None), ("lat", None)] => {}
            _ => {
                return Err(bad_setting(
                    "GeoJSON takes \"id=PROPERTY\" to choose its ids, \"id=_\" to number the \
                     points, or \"x,y\" or \"lon,lat\" to say whether its coordinates are degrees",
                ));
            }
        }
        self.is_settled = !parts.is_empty();
        Ok(())
    }

    fn visit(
        &mut self,
        raw: &'a RawValue,
        id: Option<&str>,
        depth: usize,
    ) -> Result<(), FormatError> {
        let line = self.lines.line_of(raw.get());
        let refuse = |message: &str| FormatError::new(message).at_line(line);
        let unknown = || Expected::Positions.refuse_document(raw.get()).at_line(line);
        if !raw.get().starts_with('{') {
            return Err(unknown());
        }
        let object: Object =
            serde_json::from_str(raw.get()).map_err(|error| refuse(&json_error(&error).message))?;
        self.crs = self.crs.or(object.crs.map(RawValue::get));
        match object.kind.as_deref().unwrap_or_default().to_lowercase().as_str() {
            _ if depth == MAX_DEPTH => Err(refuse("its collections are nested too deeply")),
            "featurecollection" | "geometrycollection" => {
                let mut members = object.features.into_iter().flatten();
                members.try_for_each(|member| self.visit(member, None, depth + 1))
            }
            "feature" => {
                self.features += 1;
                let Some(geometry) = object.geometry else {
                    self.unplaced.add_line(line);
                    return Ok(());
                };
                let id = self.id_of(&object);
                let read = self.visit(geometry, id.as_deref(), depth + 1);
                read.map_err(|error| FormatError {
                    message: format!("feature {}: {}", self.features, error.message),
                    ..error
                })
            }
            // The RFC lets empty coordinates stand for no geometry.
            "point" if object.coordinates.is_some_and(|at| at.get() == "[]") => {
                self.unplaced.add_line(line);
                Ok(())
            }
            "point" => self.add(object.coordinates, id, line),
            "multipoint" => {
                let points = list(object.coordinates);
                let id = id.filter(|_| points.len() == 1);
                if points.is_empty() {
                    return Err(refuse("the coordinates are missing"));
                }
                points.into_iter().try_for_each(|point| self.add(Some(point), id, line))
            }
            "linestring" | "multilinestring" | "polygon" | "multipolygon" => {
                self.other_geometries += 1;
                Ok(())
            }
            _ => Err(unknown()),
        }
    }

    fn id_of(&mut self, feature: &Object) -> Option<String> {
        if let (Some(id), None) = (feature.id, self.id_property) {
            self.id_source.get_or_insert_with(|| "each feature's id".to_owned());
            return text_of(id);
        }
        let properties: BTreeMap<String, &RawValue> =
            serde_json::from_str(feature.properties?.get()).ok()?;
        let names: Vec<&str> = properties.keys().map(String::as_str).collect();
        let name = match self.id_property {
            Some(chosen) => *names.iter().find(|name| name.eq_ignore_ascii_case(chosen))?,
            None => names[usual_id(&names)?],
        };
        self.id_source.get_or_insert_with(|| format!("the property {name:?}"));
        text_of(properties[name])
    }

    fn add(
        &mut self,
        at: Option<&RawValue>,
        id: Option<&str>,
        line: usize,
    ) -> Result<(), FormatError> {
        let numbers = list(at);
        let coordinate = |axis: usize, name| {
            let text = numbers.get(axis).and_then(|number| text_of(number));
            plain_coordinate(name, text.as_deref()).map_err(|error| error.at_line(line))
        };
        let at = Point::new(coordinate(0, "the longitude")?, coordinate(1, "the latitude")?);
        self.has_z |= numbers.len() > 2;
        self.all_named &= id.is_some();
        self.nodes.push(id, at, line)
    }

    fn finish(mut self) -> Result<LoadedDeployment, FormatError> {
        if let Some(property) = self.id_property.filter(|&name| name != "_" && !self.all_named) {
            return Err(bad_setting(format!("not every point has the property {property:?}")));
        }
        if self.nodes.coordinates().is_empty() {
            return Err(FormatError::new("it has no nodes: GeoJSON needs Point features"));
        }
        if let Some(crs) = self.crs.filter(|_| !self.is_settled) {
            let (is_geographic, notice) = crs::is_in_degrees(crs, self.nodes.coordinates())?;
            self.nodes.is_geographic = is_geographic;
            self.nodes.notices.extend(notice);
        }
        self.nodes
            .notices
            .extend(self.unplaced.notice("features left out, as they have no geometry"));
        if self.has_z {
            self.nodes.note_dropped_z();
        }
        if self.other_geometries > 0 {
            let count = self.other_geometries;
            self.nodes.notices.push(format!("lines and polygons are not nodes: {count} left out"));
        }
        if !self.all_named && self.id_source.take().is_some() {
            self.nodes.renumber();
            self.nodes.notices.push("not every point has an id, so all are numbered from 0".into());
        }
        let [x, y] = if self.nodes.is_geographic { ["lon", "lat"] } else { ["x", "y"] };
        let columns = vec![
            ColumnUse::new("id", self.id_source.as_deref().unwrap_or("the point's number, from 0")),
            ColumnUse::new(x, "each point's first coordinate"),
            ColumnUse::new(y, "each point's second coordinate"),
        ];
        let description = "GeoJSON points".to_owned();
        let layout = PositionLayout { kind: "geojson", description, columns, radio_range: None };
        let remedy = "choose other ids with network.columns=\"id=PROPERTY\", or number the points \
                      with \"id=_\"";
        self.nodes.finish(layout, remedy)
    }
}

/// The items of a list, and none for anything else.
fn list(value: Option<&RawValue>) -> Vec<&RawValue> {
    value.and_then(|value| serde_json::from_str(value.get()).ok()).unwrap_or_default()
}
