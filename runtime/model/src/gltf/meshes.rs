//! Reads meshes into the GPU's form of vertex.

use glam::{Vec3, Vec4};
use gltf::json::mesh::{Mode, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{self, Root};
use moai_sim::geometry::Bounds;
use serde::Deserialize;

use super::accessors::{AccessorIndex, Accessors};
use crate::check::{at_most, within};
use crate::data::{Displacement, Extent, Extras, Influences, Level, Mesh, Model, Primitive, Vertex};
use crate::limits::{MAX_JOINTS, MAX_TARGETS, MAX_VERTICES};

/// Where exporters put the names of morph targets.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct MeshExtras {
    target_names: Vec<String>,
}

pub(super) fn read(root: &Root, accessors: &mut Accessors, model: &mut Model) -> Result<(), String> {
    for (index, mesh) in root.meshes.iter().enumerate() {
        read_mesh(mesh, accessors, model).map_err(within("meshes", index))?;
    }
    Ok(())
}

fn read_mesh(source: &json::Mesh, accessors: &mut Accessors, model: &mut Model) -> Result<(), String> {
    let target_count = source.primitives.iter().map(|it| it.targets.as_ref().map_or(0, Vec::len)).max().unwrap_or(0);
    at_most(target_count, MAX_TARGETS, "morph targets")?;
    let extras = source.extras.as_ref().and_then(|extras| serde_json::from_str::<MeshExtras>(extras.get()).ok());
    let mut targets = extras.map(|extras| extras.target_names).unwrap_or_default();
    targets.resize(target_count, String::new());

    let (first, usual_material) = (model.primitives.len(), model.materials.len() - 1);
    for (index, primitive) in source.primitives.iter().enumerate() {
        let material = primitive.material.map_or(usual_material, |material| material.value());
        let primitive = read_primitive(primitive, target_count, accessors).map_err(within("primitives", index))?;
        model.primitives.push(Primitive { material, ..primitive });
    }
    let (extent, joint_extents) = extents(&model.primitives[first..]);
    accessors.budget.spend::<Extent>(joint_extents.len())?;
    model.meshes.push(Mesh { primitives: first..model.primitives.len(), targets, extent, joint_extents });
    Ok(())
}

/// Reads an attribute that has an element for each of `count` vertices. One that is absent is empty.
fn attribute<const N: usize>(
    accessors: &mut Accessors,
    index: Option<AccessorIndex>,
    count: usize,
) -> Result<Vec<[f32; N]>, String> {
    let Some(index) = index else { return Ok(Vec::new()) };
    let mut elements = accessors.floats(index)?;
    ensure!(elements.len() == count, "accessors[{index}] has {} elements for {count} vertices", elements.len());
    // Exporters give a triangle with no area such normals and tangents.
    elements.as_flattened_mut().iter_mut().filter(|number| !number.is_finite()).for_each(|number| *number = 0.0);
    Ok(elements)
}

fn at<const N: usize>(elements: &[[f32; N]], vertex: usize) -> [f32; N] {
    elements.get(vertex).copied().unwrap_or([0.0; N])
}

fn to_fractions(numbers: Vec4) -> [u16; 4] {
    (numbers * f32::from(u16::MAX) + 0.5).to_array().map(|number| number as u16)
}

fn read_primitive(
    source: &json::mesh::Primitive,
    targets: usize,
    accessors: &mut Accessors,
) -> Result<Primitive, String> {
    let find = |semantic| source.attributes.get(&Checked::Valid(semantic)).copied();
    let positions = accessors.finite::<3>(find(Semantic::Positions).ok_or("it has no POSITION")?)?;
    let count = positions.len();
    at_most(count, MAX_VERTICES, "vertices")?;
    let normals = attribute::<3>(accessors, find(Semantic::Normals), count)?;
    let uvs = attribute::<2>(accessors, find(Semantic::TexCoords(0)), count)?;
    accessors.budget.spend::<Vertex>(count)?;
    let vertices = positions.iter().enumerate().map(|(vertex, &position)| {
        let normal = Vec3::from(at(&normals, vertex)).normalize_or_zero() * f32::from(i16::MAX);
        Vertex { position, normal: normal.extend(0.0).to_array().map(|axis| axis as i16), uv: at(&uvs, vertex) }
    });
    Ok(Primitive {
        material: 0,
        has_normals: !normals.is_empty(),
        vertices: vertices.collect(),
        levels: vec![Level { coverage: f32::INFINITY, indices: read_triangles(source, count, accessors)? }],
        extras: read_extras(find, count, accessors)?,
        influences: read_influences(find, count, accessors)?,
        displacements: read_displacements(source, targets, count, accessors)?,
    })
}

fn read_triangles(source: &json::mesh::Primitive, count: usize, accessors: &mut Accessors) -> Result<Vec<u32>, String> {
    let mut corners = match source.indices {
        Some(index) => accessors.integers::<1>(index)?.into_flattened(),
        None => (0..count as u32).collect(),
    };
    let mode = source.mode.unwrap();
    if mode == Mode::Triangles {
        corners.truncate(corners.len() / 3 * 3);
        return Ok(corners);
    }
    accessors.budget.spend::<[u32; 3]>(corners.len())?;
    let runs = corners.windows(3);
    match mode {
        Mode::TriangleFan => Ok(runs.flat_map(|run| [corners[0], run[1], run[2]]).collect()),
        // Every other triangle of a strip is wound the other way.
        Mode::TriangleStrip => Ok(runs.enumerate().flat_map(|(n, run)| [run[n % 2], run[1 - n % 2], run[2]]).collect()),
        _ => Err("it is made of points or lines, and only triangles are supported".into()),
    }
}

fn read_extras(
    find: impl Fn(Semantic) -> Option<AccessorIndex>,
    count: usize,
    accessors: &mut Accessors,
) -> Result<Vec<Extras>, String> {
    let tangents = attribute::<4>(accessors, find(Semantic::Tangents), count)?;
    let uvs = attribute::<2>(accessors, find(Semantic::TexCoords(1)), count)?;
    let colors = match find(Semantic::Colors(0)) {
        Some(index) if accessors.width(index) == 3 => {
            attribute(accessors, Some(index), count)?.into_iter().map(|[r, g, b]| [r, g, b, 1.0]).collect()
        }
        index => attribute::<4>(accessors, index, count)?,
    };
    let count = tangents.len().max(uvs.len()).max(colors.len());
    accessors.budget.spend::<Extras>(count)?;
    let extras = (0..count).map(|vertex| Extras {
        tangent: at(&tangents, vertex).map(|axis| (axis * f32::from(i8::MAX)).round() as i8),
        color: to_fractions(colors.get(vertex).map_or(Vec4::ONE, |&color| color.into())),
        second_uv: at(&uvs, vertex),
    });
    Ok(extras.collect())
}

/// Only the first four joints of a vertex are used, and their weights are scaled to add up to 1.
fn read_influences(
    find: impl Fn(Semantic) -> Option<AccessorIndex>,
    count: usize,
    accessors: &mut Accessors,
) -> Result<Vec<Influences>, String> {
    let Some(joints) = find(Semantic::Joints(0)) else { return Ok(Vec::new()) };
    let joints = accessors.integers::<4>(joints)?;
    let weights = attribute::<4>(accessors, find(Semantic::Weights(0)), count)?;
    ensure!(joints.len() == count && weights.len() == count, "it needs JOINTS_0 and WEIGHTS_0 for each vertex");
    accessors.budget.spend::<Influences>(count)?;
    let influences = joints.into_iter().zip(weights).map(|(joints, weights)| {
        let weights = Vec4::from(weights).max(Vec4::ZERO);
        let weights =
            to_fractions(Some(weights / weights.element_sum()).filter(|it| it.is_finite()).unwrap_or(Vec4::X));
        let joints: [u32; 4] = std::array::from_fn(|slot| if weights[slot] == 0 { 0 } else { joints[slot] });
        let highest = joints.into_iter().fold(0, u32::max);
        ensure!((highest as usize) < MAX_JOINTS, "joint {highest} is out of range: a skin has at most {MAX_JOINTS}");
        Ok(Influences { joints: joints.map(|joint| joint as u16), weights })
    });
    influences.collect()
}

fn read_displacements(
    source: &json::mesh::Primitive,
    targets: usize,
    count: usize,
    accessors: &mut Accessors,
) -> Result<Vec<Displacement>, String> {
    at_most(targets * count, MAX_VERTICES, "vertices over all its morph targets")?;
    accessors.budget.spend::<Displacement>(targets * count)?;
    let mut displacements = vec![Displacement::default(); targets * count];
    for (target, run) in source.targets.iter().flatten().zip(displacements.chunks_mut(count)) {
        let positions = attribute(accessors, target.positions, count)?;
        let normals = attribute(accessors, target.normals, count)?;
        for (vertex, displacement) in run.iter_mut().enumerate() {
            *displacement = Displacement { position: at(&positions, vertex), normal: at(&normals, vertex) };
        }
    }
    Ok(displacements)
}

/// Returns the extent of a mesh, and those of its joints.
fn extents(primitives: &[Primitive]) -> (Extent, Vec<Extent>) {
    let (mut whole, mut joints) = (Bounds::EMPTY, Vec::new());
    for primitive in primitives {
        for (vertex, position) in primitive.positions().enumerate() {
            let mut reach = Bounds { min: position, max: position };
            for displacement in primitive.displacements.iter().skip(vertex).step_by(primitive.vertices.len()) {
                reach.min += Vec3::from(displacement.position).min(Vec3::ZERO);
                reach.max += Vec3::from(displacement.position).max(Vec3::ZERO);
            }
            whole = whole.union(reach);
            let influences = primitive.influences.get(vertex).copied().unwrap_or_default();
            for (joint, _) in influences.joints.into_iter().zip(influences.weights).filter(|&(_, weight)| weight > 0) {
                let joint = usize::from(joint);
                joints.resize(joints.len().max(joint + 1), Bounds::EMPTY);
                joints[joint] = joints[joint].union(reach);
            }
        }
    }
    (whole.into(), joints.into_iter().map(Extent::from).collect())
}
