#pragma once

#include "core/hub/hub.h"

namespace pupil {

/// Of Segment Anything 2.1, tiny, under the Apache 2.0 licence.
[[nodiscard]] inline HubWeights samWeights() {
    return {.repository = "facebook/sam2.1-hiera-tiny",
            .revision = "de431c4043854a71d8101e17995dfe596bf101a5",
            .sha256 = "48c14467e5cf9e51870511feb72c89688e82dd74523142c0538b663e193ac2a7"};
}

} // namespace pupil
