use moai_sim::material::Factor;
use moai_sim::particles::Pex;

use super::pex_file::{empty_pex, parse_pex};
use crate::classes::prelude::*;

/// An effect from Particle Designer, for `MOAIParticleState:setPlugin`. Its sizes suit a deck that is 1 by 1.
#[class(extends(MOAILuaObject), part = Pex, new(empty_pex()))]
impl MOAIParticlePexPlugin {
    /// Reads a PEX file. A setting that makes no sense warns, and counts as left out.
    fn load(cx: &mut Cx, path: String) -> Fallible<New<MOAIParticlePexPlugin>> {
        let unreadable = |text: String| Warning::new(text).known_as(Message::FileUnreadable, [&path]);
        let parsed = parse_pex(&decode_lossy(&read_file(cx, &path)?));
        let (mut effect, complaints) = parsed.map_err(|cause| unreadable(format!("cannot load '{path}': {cause}")))?;
        for complaint in complaints {
            cx.warn(unreadable(format!("'{path}', {complaint}")))?;
        }
        if !effect.texture.is_empty() {
            let beside = cx.outside.vfs.spell(&path).path.with_file_name(&effect.texture);
            effect.texture = moai_assets::path_text(&cx.outside.vfs.absolute(&beside));
        }
        let plugin = create_bare(cx);
        cx.world.add(plugin.id, effect);
        Ok(plugin)
    }

    /// Returns the number of registers that it uses in each particle, from the first on.
    #[returns(registers)]
    fn getSize(_this: Obj<Pex>) -> u32 {
        Pex::REGISTER_COUNT.into()
    }

    /// Returns the absolute path of the texture, which lies beside the PEX file.
    getter!(getTextureName() -> path: String = this.texture.clone());

    /// Returns the two factors for `MOAIProp:setBlendMode`.
    #[returns(source, dest)]
    getter!(getBlendMode() -> (Factor, Factor) = (this.blend.source, this.blend.dest));

    /// Returns how long the effect should emit for, which is negative if it has no end.
    getter!(getDuration() -> seconds: f32 = this.duration);

    /// Returns the number of particles to reserve.
    getter!(getMaxParticles() -> count: u32 = this.max_particles);

    /// Returns the range for `MOAIParticleState:setTerm`.
    #[returns(min, max)]
    getter!(getLifespan() -> (f32, f32) = (this.lifespan.0, this.lifespan.1));

    /// Returns the number for an emitter's `setEmission`.
    getter!(getEmission() -> count: u32 = this.bursts().0);

    /// Returns the interval for an emitter's `setFrequency`.
    getter!(getFrequency() -> seconds: f32 = this.bursts().1);

    /// Returns the rectangle over which it scatters new particles.
    getter!(getRect() -> Rect = Rect { min: -this.source_variance, max: this.source_variance });
}
