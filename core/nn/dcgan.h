#pragma once

#include "core/nn/layers.h"

namespace pupil {

/// The two networks of Radford, Metz and Chintala (2015), for images from -1 to 1.
class Dcgan : public Layer {
public:
    static constexpr int noiseWidth = 100;

    Dcgan(int64_t size, int64_t channels); ///< The size is a power of two, from 8.

    /// Images from rows of noise, as 32-bit floats.
    [[nodiscard]] at::Tensor forward(const at::Tensor& noise, const Pass& pass) override;
    /// For each image, the logit of its being real. It always uses the batch's statistics.
    [[nodiscard]] at::Tensor judge(const at::Tensor& images, Pass pass);

    [[nodiscard]] Layer& generator() { return *m_generator; }
    [[nodiscard]] Layer& discriminator() { return *m_discriminator; }

private:
    std::shared_ptr<Sequence> m_generator = register_module("generator", std::make_shared<Sequence>());
    std::shared_ptr<Sequence> m_discriminator =
        register_module("discriminator", std::make_shared<Sequence>());
};

} // namespace pupil
