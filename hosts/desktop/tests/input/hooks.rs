//! What the tests of `moai.ecs` in Lua cannot show, because a reported error fails them.

use crate::player::Player;

#[test]
fn an_error_or_a_yield_ends_only_its_hook() {
    let mut game = Player::without_module(
        "world = require('moai.ecs').newWorld()
        MOAISim.setTraceback(function() note 'error' end)
        for _, hook in ipairs { error, coroutine.yield, function(_, n) note(n) end } do
          world:query('n'):onEnter(hook)
        end",
    );
    game.runtime.run_code(
        "coroutine.wrap(function() world:spawn { n = 1 } world:spawn { n = 2 } end)()
        noted 'error; error; 1; error; error; 2'
        os.exit(3)",
    );
    assert_eq!(game.runtime.finish(), 3);
}

#[test]
fn hooks_that_meet_a_runaway_recursion_wait_for_the_next_change() {
    let mut game = Player::without_module(
        "world, entered = require('moai.ecs').newWorld(), 0
        world:query():onEnter(function() entered = entered + 1 end)",
    );
    game.runtime.run_code(
        "local function nest()
          local node = MOAIScriptNode.new()
          node:setCallback(nest)
          node:forceUpdate()
          world:spawn()
        end
        nest()
        world:spawn()
        if entered > 100 and entered == world:query():count() then os.exit(3) end",
    );
    assert_eq!(game.runtime.finish(), 3);
}
