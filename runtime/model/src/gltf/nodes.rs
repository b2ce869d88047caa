//! Reads the tree of nodes, with its lights and skins.

use glam::{Affine3A, Mat4, Vec4};
use gltf::json::extensions::scene::khr_lights_punctual::Type;
use gltf::json::validation::Checked;
use gltf::json::{self, Root};

use super::accessors::Accessors;
use crate::check::{at_most, item, within};
use crate::data::{Content, Joint, Light, LightKind, Model, Node, Placement, Skin};
use crate::limits::{MAX_JOINTS, MAX_NODES};

/// Where one of the file's nodes is among the model's.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    pub(super) node: usize,
    /// The node that has its mesh, which may be a child that was made for that.
    pub(super) mesh: usize,
}

/// Returns the place of each of the file's nodes. Those that are not in its scene are kept, since they may be joints,
/// but they show nothing.
pub(super) fn read(root: &Root, accessors: &mut Accessors, model: &mut Model) -> Result<Vec<Place>, String> {
    let count = root.nodes.len();
    at_most(count, MAX_NODES, "nodes")?;
    let (mut is_shown, mut is_joint) = (vec![root.scenes.is_empty(); count], vec![false; count]);
    let scene = root.scenes.get(root.scene.map_or(0, |scene| scene.value()));
    scene.into_iter().flat_map(|scene| &scene.nodes).for_each(|node| is_shown[node.value()] = true);
    root.skins.iter().flat_map(|skin| &skin.joints).for_each(|node| is_joint[node.value()] = true);

    let mut places = vec![Place::default(); count];
    for (index, parent) in parents_first(root, &is_shown)? {
        let (source, node) = (&root.nodes[index], model.nodes.len());
        is_shown[index] |= parent.is_some_and(|parent| is_shown[parent]);
        let name = source.name.clone().unwrap_or_default();
        let (parent, rest) = (parent.map(|parent| places[parent].node), read_placement(source));
        model.nodes.push(Node { name: name.clone(), parent, rest, content: Content::Nothing });
        places[index] = Place { node, mesh: node };
        if !is_shown[index] {
            continue;
        }
        // A skinned mesh is updated after its joints, so no joint may depend on its node.
        let may_lead_to_joint = is_joint[index] || source.children.as_ref().is_some_and(|all| !all.is_empty());
        let mesh = read_mesh(root, source, model).map(|mesh| ("mesh", mesh));
        let light = read_light(root, source).map_err(within("nodes", index))?.map(|light| ("light", light));
        for (kind, content) in mesh.into_iter().chain(light) {
            let is_skinned = matches!(content, Content::Mesh { skin: Some(_), .. });
            if matches!(model.nodes[node].content, Content::Nothing) && !(is_skinned && may_lead_to_joint) {
                model.nodes[node].content = content;
                continue;
            }
            if is_skinned {
                places[index].mesh = model.nodes.len();
            }
            let name = format!("{name}.{kind}");
            model.nodes.push(Node { name, parent: Some(node), rest: Placement::IDENTITY, content });
        }
    }
    for (index, skin) in root.skins.iter().enumerate() {
        model.skins.push(read_skin(skin, &places, accessors).map_err(within("skins", index))?);
    }
    Ok(places)
}

/// Returns each node with its parent. The trees that are in the scene come first.
fn parents_first(root: &Root, is_in_scene: &[bool]) -> Result<Vec<(usize, Option<usize>)>, String> {
    let children = |node: usize| root.nodes[node].children.iter().flatten().map(|child| child.value());
    let (count, mut order) = (root.nodes.len(), Vec::new());
    let mut has_parent = vec![false; count];
    for child in (0..count).flat_map(children) {
        ensure!(!std::mem::replace(&mut has_parent[child], true), "nodes[{child}] has two parents");
    }
    let mut stack: Vec<_> = (0..count).rev().filter(|&node| !has_parent[node]).map(|node| (node, None)).collect();
    stack.sort_by_key(|&(node, _)| is_in_scene[node]);
    while let Some((node, parent)) = stack.pop() {
        order.push((node, parent));
        stack.extend(children(node).rev().map(|child| (child, Some(node))));
    }
    ensure!(order.len() == count, "a node is its own ancestor");
    Ok(order)
}

fn read_placement(source: &json::Node) -> Placement {
    let (scale, rotation, translation) = match &source.matrix {
        Some(matrix) => {
            let (scale, rotation, translation) = Mat4::from_cols_array(matrix).to_scale_rotation_translation();
            (scale.to_array(), rotation.to_array(), translation.to_array())
        }
        None => (
            source.scale.unwrap_or([1.0; 3]),
            source.rotation.unwrap_or_default().0,
            source.translation.unwrap_or_default(),
        ),
    };
    Placement { translation, rotation: Vec4::from(rotation).normalize_or(Vec4::W).into(), scale }
}

fn read_mesh(root: &Root, source: &json::Node, model: &Model) -> Option<Content> {
    let mesh = source.mesh?.value();
    let given = source.weights.as_ref().or(root.meshes[mesh].weights.as_ref()).into_iter().flatten().copied();
    let weights = given.chain(std::iter::repeat(0.0)).take(model.meshes[mesh].targets.len()).collect();
    let skin = source.skin.filter(|_| !model.meshes[mesh].joint_extents.is_empty()).map(|skin| skin.value());
    Some(Content::Mesh { mesh, skin, weights })
}

fn read_light(root: &Root, source: &json::Node) -> Result<Option<Content>, String> {
    let Some(wanted) = source.extensions.as_ref().and_then(|all| all.khr_lights_punctual.as_ref()) else {
        return Ok(None);
    };
    let lights = root.extensions.as_ref().and_then(|all| all.khr_lights_punctual.as_ref());
    let source = item(lights.map_or(&[][..], |all| &all.lights), wanted.light.value(), "light")?;
    let usual = Light::new(match source.type_ {
        Checked::Valid(Type::Directional) => LightKind::Sun,
        Checked::Valid(Type::Point) => LightKind::Point,
        Checked::Valid(Type::Spot) => LightKind::Spot,
        Checked::Invalid => return Err("its light is of an unknown type".into()),
    });
    let cone = source.spot.as_ref().map_or(usual.cone, |spot| [spot.inner_cone_angle, spot.outer_cone_angle]);
    let light = Light { intensity: source.intensity, range: source.range.unwrap_or(usual.range), cone, ..usual };
    Ok(Some(Content::Light { light, color: source.color }))
}

fn read_skin(source: &json::Skin, places: &[Place], accessors: &mut Accessors) -> Result<Skin, String> {
    let count = source.joints.len();
    at_most(count, MAX_JOINTS, "joints")?;
    accessors.budget.spend::<Joint>(count)?;
    let matrices = match source.inverse_bind_matrices {
        Some(index) => accessors.finite::<16>(index)?,
        None => vec![Mat4::IDENTITY.to_cols_array(); count],
    };
    ensure!(matrices.len() >= count, "it has {count} joints, and only {} inverse bind matrices", matrices.len());
    let joints = source.joints.iter().zip(&matrices).map(|(node, matrix)| Joint {
        node: places[node.value()].node,
        inverse_bind: Affine3A::from_mat4(Mat4::from_cols_array(matrix)).to_cols_array(),
    });
    Ok(Skin { joints: joints.collect() })
}
