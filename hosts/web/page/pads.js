// Gamepads, which a browser only lets a page poll.

/** In the order of the W3C's standard gamepad. */
const BUTTONS = [
  ...["A", "B", "X", "Y", "LeftShoulder", "RightShoulder", "LeftTrigger", "RightTrigger", "Back", "Start"],
  ...["LeftStickClick", "RightStickClick", "DpadUp", "DpadDown", "DpadLeft", "DpadRight", "Guide"],
];
/** Each with its sign, because the game's y points up. */
const AXES = Object.entries({ LeftX: 1, LeftY: -1, RightX: 1, RightY: -1 });

export class Pads {
  #send;
  /** For each pad, the values that the game has been given. */
  #known = new Map();

  constructor(send) {
    this.#send = send;
  }

  poll() {
    const pads = connectedPads();
    for (const device of this.#known.keys()) {
      if (pads.some((pad) => pad.index === device)) continue;
      this.#known.delete(device);
      this.#send({ padDisconnected: { device } });
    }
    for (const { index: device, id: name, buttons, axes } of pads) {
      if (!this.#known.has(device)) {
        this.#known.set(device, {});
        this.#send({ padConnected: { device, name } });
      }
      BUTTONS.forEach((control, position) => this.#report(device, control, buttons[position]?.value ?? 0));
      AXES.forEach(([control, sign], position) => this.#report(device, control, sign * (axes[position] ?? 0)));
    }
  }

  rumble({ device, strong: strongMagnitude, weak: weakMagnitude, seconds }) {
    const motors = connectedPads().find((pad) => pad.index === device)?.vibrationActuator;
    // It fails for a pad that has no such motors.
    motors?.playEffect("dual-rumble", { strongMagnitude, weakMagnitude, duration: 1000 * seconds }).catch(() => {});
  }

  #report(device, control, value) {
    const values = this.#known.get(device);
    if (value === (values[control] ?? 0)) return;
    values[control] = value;
    this.#send({ padInput: { device, control, value } });
  }
}

function connectedPads() {
  try {
    return [...navigator.getGamepads()].filter((pad) => pad?.connected);
  } catch {
    // The page is in a frame that is not allowed gamepads.
    return [];
  }
}
