#include "core/nn/dcgan.h"

#include "core/nn/more_layers.h"

namespace pupil {

Dcgan::Dcgan(int64_t size, int64_t channels) {
    // Both networks have the same maps: 32 channels at half the size, and twice as many at each halving.
    const auto widthAt = [&](int64_t side) {
        return side == size ? channels : std::min<int64_t>(512, 16 * size / side);
    };
    const auto resizing = [&](int64_t from, int64_t to) {
        return generalConvolution({.in = widthAt(from),
                                   .out = widthAt(to),
                                   .kernel = 4,
                                   .stride = 2,
                                   .padding = 1,
                                   .withBias = std::max(from, to) == size,
                                   .transposed = to > from});
    };
    m_generator->add(generalConvolution(
        {.in = noiseWidth, .out = widthAt(4), .kernel = 4, .withBias = false, .transposed = true}));
    for (int64_t side = 4; side < size; side *= 2) {
        m_generator->add(batchNorm(widthAt(side)));
        m_generator->add(relu());
        m_generator->add(resizing(side, 2 * side));
    }
    for (int64_t side = size; side > 4; side /= 2) {
        m_discriminator->add(resizing(side, side / 2));
        if (side < size) {
            m_discriminator->add(batchNorm(widthAt(side / 2)));
        }
        m_discriminator->add(stateless([](const at::Tensor& input) { return at::leaky_relu(input, 0.2); }));
    }
    m_discriminator->add(generalConvolution({.in = widthAt(4), .out = 1, .kernel = 4}));
}

at::Tensor Dcgan::forward(const at::Tensor& noise, const Pass& pass) {
    return m_generator->forward(noise.view({-1, noiseWidth, 1, 1}).to(pass.type), pass).to(at::kFloat).tanh();
}

at::Tensor Dcgan::judge(const at::Tensor& images, Pass pass) {
    pass.training = true;
    pass.normMomentum = 0;
    return m_discriminator->forward(images.to(pass.type), pass).flatten().to(at::kFloat);
}

} // namespace pupil
