#include "core/vision/dense/dense_network.h"

#include "core/device/backend.h"
#include "core/imaging/channels.h"
#include "core/nn/int8_weights.h"
#include "core/task/matrices.h"
#include "core/training/training_settings.h"

namespace pupil {
namespace {

constexpr double keptChannels = 0.9; ///< Of the maps, in training.

at::Tensor perChannel(const std::array<double, 3>& values) {
    return at::tensor(at::ArrayRef<double>(values)).to(at::kFloat).view({1, 3, 1, 1});
}

} // namespace

DenseNetwork::DenseNetwork(const QString& backbone, const Pyramid& pyramid)
    : m_backbone(backboneNamed(backbone)),
      m_trunk(
          register_module("backbone", std::make_shared<Trunk>(m_backbone, pyramid.finest, pyramid.deepest))),
      m_head(register_module("head", std::make_shared<Sequence>())) {
    for (const Trunk::Level& level : m_trunk->levels()) {
        m_laterals.push_back(addToHead("lateral" + std::to_string(m_laterals.size()),
                                       normalisedConvolution(level.channels, pyramidWidth, 1)));
    }
    for (int cell = stride(); cell <= m_trunk->levels().back().stride || cell <= pyramid.coarsest;
         cell *= 2) {
        const auto mixer = std::make_shared<Sequence>();
        mixer->add(normalisedConvolution(pyramidWidth, pyramidWidth, 3));
        if (m_mixers.empty() && stride() == 8) {
            mixer->add(normalisedConvolution(pyramidWidth, pyramidWidth, 3));
        }
        m_mixers.push_back(addToHead("mixer" + std::to_string(m_mixers.size()), mixer));
    }
}

LayerPointer DenseNetwork::normalisedConvolution(int64_t in, int64_t out, int64_t kernel, int64_t stride) {
    const auto unit = std::make_shared<Sequence>();
    unit->add(convolution(in, out, kernel, stride));
    unit->add(batchNorm(out));
    if (kernel > 1) {
        unit->add(relu());
    }
    return unit;
}

LayerPointer DenseNetwork::addToHead(const std::string& name, const LayerPointer& layer) {
    m_head->add(layer, name);
    return layer;
}

void DenseNetwork::start(const QString& weights, quint32 seed, Job& job) {
    const QString path = weights == pretrainedWeights ? fetchWeights(m_backbone.weights, job) : weights;
    job.report(tr("Building the model"));
    randomiseAll(*this, seed);
    const at::NoGradGuard noGradients;
    startHead();
    try {
        if (weights != noWeights) {
            m_trunk->loadState(parseTensors(readTensorFile(path)).tensors);
        }
    } catch (const Error& error) {
        throw error.about(path);
    }
}

void DenseNetwork::moveTo(const QString& device) {
    const QString usable = device == u"xla" ? "cpu" : device;
    m_watch.emplace(usable);
    m_device = torchDevice(usable);
    to(m_device);
}

at::Tensor DenseNetwork::inputOf(const std::vector<cv::Mat>& images) const {
    std::vector<cv::Mat> colours;
    std::ranges::transform(images, std::back_inserter(colours), compositeOf);
    return stackOf(colours, m_device).to(at::kFloat).div_(255).permute({0, 3, 1, 2});
}

DenseNetwork::Maps DenseNetwork::mapsOf(const at::Tensor& input, const Pass& pass) {
    const Normalisation& usual = m_backbone.normalisation;
    return m_trunk->maps((input - sentTo(perChannel(usual.mean), m_device))
                             .div_(sentTo(perChannel(usual.deviation), m_device)),
                         pass);
}

at::Tensor DenseNetwork::pyramidOf(const Maps& maps, const Pass& pass) {
    std::vector<at::Tensor> levels;
    for (size_t i = 0; i < m_laterals.size(); ++i) {
        at::Tensor map = maps[i].to(at::kFloat);
        if (pass.training) {
            map = map * chanceMask(map.select(3, 0).select(2, 0), keptChannels, 1 / keptChannels, 0, pass)
                            .unsqueeze(2)
                            .unsqueeze(3);
        }
        const at::Tensor own = m_laterals[i]->forward(map, pass);
        if (i > 0 && m_trunk->levels()[i].stride == stride()) { // a transformer's are all of one size
            levels.back() = levels.back() + own;
        } else {
            levels.push_back(own);
        }
    }
    while (levels.size() < m_mixers.size()) {
        levels.push_back(maxPool()->forward(levels.back(), pass));
    }
    at::Tensor value = m_mixers.back()->forward(levels.back(), pass);
    for (size_t i = levels.size() - 1; i-- > 0;) {
        value =
            m_mixers[i]->forward(levels[i] + at::upsample_nearest2d(value, levels[i].sizes().slice(2)), pass);
    }
    return value;
}

std::string DenseNetwork::describePyramid(Graph& graph, const std::string& colours) const {
    const Normalisation& usual = m_backbone.normalisation;
    const std::string centred = graph.add("Sub", {colours, constantIn(graph, perChannel(usual.mean))});
    const std::vector<std::string> maps = m_trunk->describeMaps(
        graph, graph.add("Div", {centred, constantIn(graph, perChannel(usual.deviation))}));
    std::vector<std::string> levels;
    for (size_t i = 0; i < m_laterals.size(); ++i) {
        const std::string own = m_laterals[i]->describe(graph, maps[i]);
        if (i > 0 && m_trunk->levels()[i].stride == stride()) {
            levels.back() = graph.add("Add", {levels.back(), own});
        } else {
            levels.push_back(own);
        }
    }
    while (levels.size() < m_mixers.size()) {
        levels.push_back(maxPool()->describe(graph, levels.back()));
    }
    std::string value = m_mixers.back()->describe(graph, levels.back());
    for (size_t i = levels.size() - 1; i-- > 0;) {
        value = graph.add("Resize", {value, "", "", graph.add("Shape", {levels[i]})},
                          {{"mode", "nearest"},
                           {"coordinate_transformation_mode", "asymmetric"},
                           {"nearest_mode", "floor"}});
        value = m_mixers[i]->describe(graph, graph.add("Add", {levels[i], value}));
    }
    return value;
}

TensorMap DenseNetwork::state() const {
    TensorMap tensors = m_trunk->state();
    tensors.merge(stateOf(*m_head, "dense_head."));
    return tensors;
}

void DenseNetwork::loadState(const TensorMap& tensors) {
    copyWeights(tensors, state(), m_backbone.title);
}

void DenseNetwork::roundBackboneToInt8() {
    roundToInt8(*m_trunk);
}

std::vector<std::vector<at::Tensor>> DenseNetwork::parameterGroups() const {
    std::vector<std::vector<at::Tensor>> groups = m_trunk->parameterGroups();
    groups.push_back(m_head->parameters());
    return groups;
}

void DenseNetwork::setTrainedGroups(size_t count) {
    const std::vector<std::vector<at::Tensor>> groups = parameterGroups();
    for (size_t i = 0; i < groups.size(); ++i) {
        for (const at::Tensor& parameter : groups[i]) {
            parameter.set_requires_grad(i + count >= groups.size());
        }
    }
}

} // namespace pupil
