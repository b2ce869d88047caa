//! The Lua classes, in a folder for each subject. To add one, declare it with `#[class]` in its subject's folder, and
//! list it here. A folder may import another, but never in a cycle.

pub(crate) mod actions;
pub(crate) mod base;
pub(crate) mod box2d;
pub(crate) mod data;
pub(crate) mod decks;
pub(crate) mod graphics;
pub(crate) mod grids;
pub(crate) mod input;
pub(crate) mod models;
pub(crate) mod nodes;
pub(crate) mod online;
pub(crate) mod particles;
pub(crate) mod paths;
mod prelude;
pub(crate) mod scene;
pub(crate) mod serialization;
pub(crate) mod sound;
pub(crate) mod system;
pub(crate) mod text;

use crate::bind::{Class, Declared};

/// Lists classes by their modules, in the sections and the order of the reference.
macro_rules! classes {
    ($($section:literal { $($($module:ident)::+: $($class:ident),*;)* })*) => {
        $($(use $($module)::+::{$($class),*};)*)*

        pub(crate) const SECTIONS: &[(&str, &[fn() -> &'static Class])] = &[$(($section, &[$($($class::class,)*)*])),*];
    };
}

classes! {
    "The runtime" {
        base: MOAILuaObject, MOAIInstanceEventSource;
        system::sim: MOAISim;
        system::environment: MOAIEnvironment;
        system::log_mgr: MOAILogMgr;
    }
    "Actions" {
        actions::action: MOAIAction;
        actions::action_mgr: MOAIActionMgr;
        actions::coroutine: MOAICoroutine;
        nodes::timer: MOAITimer;
        nodes::anim: MOAIAnim;
        nodes::ease_driver: MOAIEaseDriver, MOAIEaseType;
    }
    "Nodes" {
        nodes::node: MOAINode;
        nodes::script_node: MOAIScriptNode;
        nodes::anim_curve: MOAIAnimCurveBase, MOAIAnimCurve, MOAIAnimCurveVec, MOAIAnimCurveQuat;
        nodes::transform: MOAITransformBase, MOAITransform;
        nodes::transform_2d: MOAITransform2D;
        nodes::color: MOAIColor;
    }
    "The scene" {
        scene::prop: MOAIProp, MOAIProp2D;
        scene::layer: MOAILayer, MOAILayer2D;
        scene::camera: MOAICamera, MOAICamera2D;
        scene::camera_fitter: MOAICameraFitter2D, MOAICameraAnchor2D;
        scene::layer_bridge: MOAILayerBridge;
        scene::viewport: MOAIViewport;
        scene::partition: MOAIPartition;
        scene::scissor_rect: MOAIScissorRect;
    }
    "Decks" {
        decks::deck: MOAIDeck;
        decks::gfx_quad_2d: MOAIGfxQuad2D;
        decks::gfx_quad_deck_2d: MOAIGfxQuadDeck2D;
        decks::gfx_quad_list_deck_2d: MOAIGfxQuadListDeck2D;
        decks::tile_deck_2d: MOAITileDeck2D;
        decks::stretch_patch_2d: MOAIStretchPatch2D;
        decks::script_deck: MOAIScriptDeck;
        decks::bounds_deck: MOAIBoundsDeck;
        decks::deck_remapper: MOAIDeckRemapper;
    }
    "Graphics" {
        graphics::image: MOAIImage;
        graphics::texture: MOAITextureBase, MOAITexture;
        graphics::frame_buffer: MOAIClearableView, MOAIFrameBuffer;
        graphics::render_mgr: MOAIRenderMgr;
        graphics::gfx_device: MOAIGfxDevice;
    }
    "Text" {
        text::text_box: MOAITextBox, MOAITextLabel;
        text::text_style: MOAITextStyle;
        text::font: MOAIFont;
        text::font_reader: MOAIFontReader, MOAIFreeTypeFontReader, MOAIBitmapFontReader;
        text::glyph_cache: MOAIGlyphCacheBase, MOAIGlyphCache, MOAIStaticGlyphCache;
        text::text_bundle: MOAITextBundle;
    }
    "Tile maps" {
        grids::grid_space: MOAIGridSpace;
        grids::grid: MOAIGrid;
        grids::grid_fancy: MOAIGridFancy;
        decks::grid_deck_2d: MOAIGridDeck2D;
    }
    "Particles" {
        particles::particle_system: MOAIParticleSystem;
        particles::particle_state: MOAIParticleState;
        particles::particle_script: MOAIParticleScript;
        particles::particle_force: MOAIParticleForce;
        particles::particle_emitter: MOAIParticleEmitter, MOAIParticleTimedEmitter, MOAIParticleDistanceEmitter;
        particles::particle_pex_plugin: MOAIParticlePexPlugin;
    }
    "Meshes, shaders and drawing" {
        decks::mesh: MOAIMesh;
        graphics::vertex_format: MOAIVertexFormat;
        graphics::vertex_buffer: MOAIVertexBuffer;
        graphics::index_buffer: MOAIIndexBuffer;
        graphics::shader: MOAIShader, MOAIShaderMgr;
        graphics::multi_texture: MOAIMultiTexture;
        graphics::image_texture: MOAIImageTexture;
        graphics::frame_buffer_texture: MOAIFrameBufferTexture;
        graphics::draw: MOAIDraw;
        graphics::debug_lines: MOAIDebugLines;
    }
    "Models" {
        models::model: MOAIModel;
        models::instance: MOAIModelInstance;
        models::mesh: MOAIModelMesh;
        models::anim: MOAIModelAnim;
        models::light: MOAILight;
    }
    "Sound" {
        sound::audio_clip: MOAIAudioClip;
        sound::audio_voice: MOAIAudioVoice;
        sound::audio_bus: MOAIAudioBus;
        sound::untz_system: MOAIUntzSystem;
        sound::untz_sound: MOAIUntzSound;
        sound::untz_sample_buffer: MOAIUntzSampleBuffer;
    }
    "Physics" {
        box2d::world: MOAIBox2DWorld;
        box2d::body: MOAIBox2DBody;
        box2d::fixture: MOAIBox2DFixture;
        box2d::arbiter: MOAIBox2DArbiter;
        box2d::joint_bases: MOAIBox2DJoint, MOAIBox2DSpringJoint, MOAIBox2DYieldingJoint, MOAIBox2DPoweredJoint,
            MOAIBox2DLimitedJoint;
        box2d::joints: MOAIBox2DDistanceJoint, MOAIBox2DFrictionJoint, MOAIBox2DGearJoint, MOAIBox2DMotorJoint,
            MOAIBox2DMouseJoint, MOAIBox2DPrismaticJoint, MOAIBox2DPulleyJoint, MOAIBox2DRevoluteJoint,
            MOAIBox2DRopeJoint, MOAIBox2DWeldJoint, MOAIBox2DWheelJoint;
    }
    "Path finding" {
        paths::path_finder: MOAIPathFinder;
        paths::path_graph: MOAIGridPathGraph, MOAIVecPathGraph;
        paths::path_terrain_deck: MOAIPathTerrainDeck;
    }
    "Files and data" {
        data::file_system: MOAIFileSystem;
        data::data_buffer: MOAIDataBuffer;
        data::task: MOAITaskQueue, MOAITaskThread, MOAIDataIOTask;
        data::stream: MOAIStream;
        data::memory_streams: MOAIMemStream, MOAIDataBufferStream;
        data::file_stream: MOAIFileStream;
        data::stream_filters: MOAIStreamReader, MOAIStreamWriter;
        data::hash_writer: MOAIHashWriter;
        data::json_parser: MOAIJsonParser;
        data::xml_parser: MOAIXmlParser;
        serialization::serializer: MOAISerializer, MOAIDeserializer;
        data::math: MOAIMath;
        online::http_task: MOAIHttpTask;
    }
    "Input" {
        input::device: MOAIInputMgr, MOAIInputDevice;
        input::sensors: MOAIKeyboardSensor, MOAIPointerSensor, MOAIButtonSensor, MOAIWheelSensor, MOAIJoystickSensor;
        input::key_code: MOAIKeyCode;
        input::touch_sensor: MOAITouchSensor;
    }
}

/// Further names of classes. All but the first two are from Moai 1.6 and 1.7.
pub(crate) const ALIASES: &[(&str, &str)] = &[
    ("MOAIThread", "MOAICoroutine"),
    ("MOAILayerBridge2D", "MOAILayerBridge"),
    ("MOAIGraphicsProp", "MOAIProp"),
    ("MOAIPinTransform", "MOAILayerBridge"),
    ("MOAIDynamicGlyphCache", "MOAIGlyphCache"),
    ("MOAIGfxMgr", "MOAIGfxDevice"),
];

pub(crate) fn all() -> impl Iterator<Item = &'static Class> {
    SECTIONS.iter().flat_map(|(_, classes)| *classes).map(|class| class())
}
