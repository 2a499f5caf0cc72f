//! The `crs` of GeoJSON older than its RFC. Hundreds of the EPSG's systems are in degrees, and their
//! codes follow no rule, so the coordinates decide for all but the commonest.

use joinbench_geometry::Point;

use super::columns::bad_setting;
use super::degrees;
use crate::FormatError;

/// WGS 84, NAD83, ETRS89 and the like.
const IN_DEGREES: [u32; 7] = [4326, 4269, 4258, 4283, 4979, 4674, 4490];
const WEB_MERCATOR: [u32; 2] = [3857, 900_913];
/// UTM zones and national grids.
const GRIDS: std::ops::RangeInclusive<u32> = 21_000..=32_767;

/// Whether the `points` of a file with this `crs` are degrees, and a notice if that was judged.
pub(super) fn is_in_degrees(
    crs: &str,
    points: &[Point],
) -> Result<(bool, Option<String>), FormatError> {
    let crs = crs.to_uppercase();
    let mut numbers =
        crs.split(|next: char| !next.is_ascii_digit()).filter_map(|code| code.parse().ok());
    let number: Option<u32> = numbers.next_back();
    let code = number.filter(|_| crs.contains("EPSG"));
    if crs.contains("CRS84")
        || crs.contains("CRS83")
        || code.is_some_and(|code| IN_DEGREES.contains(&code))
    {
        return Ok((true, None));
    }
    let is_mercator = code.is_some_and(|code| WEB_MERCATOR.contains(&code));
    let is_grid = is_mercator || code.is_some_and(|code| GRIDS.contains(&code));
    let could_be = !is_grid && points.iter().all(|&at| degrees::fault_in(at).is_none());
    if could_be && degrees::likely_orders(points).contains(&["lon", "lat"]) {
        let notice = "its \"crs\" seems to be in degrees; if not, set network.columns=\"x,y\"";
        return Ok((true, Some(notice.to_owned())));
    }
    if let Some(code) = number.filter(|_| could_be) {
        return Err(bad_setting(format!(
            "the coordinates do not show whether its \"crs\", number {code}, is in degrees; give \
             \"lon,lat\" if it is, or else \"x,y\""
        )));
    }
    let stretch =
        if is_mercator { "; Web Mercator stretches distances by 1/cos(latitude)" } else { "" };
    let notice = "its \"crs\" is not one in degrees, so the coordinates were read as x and y in that \
                  system's unit";
    Ok((false, Some(format!("{notice}{stretch}"))))
}
