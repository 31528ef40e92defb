#pragma once

namespace claret {

/// Motions of a whole pattern that must not change its class. A shift never does.
struct Invariance {
    bool rotation = false;
    bool scale = false;
    bool mirror = false;  ///< Without rotation: a flip along any coordinate axis.
};

}  // namespace claret
