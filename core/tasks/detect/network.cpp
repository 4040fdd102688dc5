#include "core/tasks/detect/network.h"

#include "core/device/backend.h"
#include "core/imaging/channels.h"
#include "core/nn/more_layers.h"
#include "core/task/matrices.h"

namespace pupil {
namespace {

constexpr int64_t pyramidWidth = 64;
constexpr double keptChannels = 0.9; ///< Of the maps, in training.
constexpr double sharpness = 4;      ///< The power of its score that a box has in an average.
constexpr double longestLogarithm = 6;
constexpr double tinyScore = 1e-9;

LayerPointer normalisedConvolution(int64_t in, int64_t kernel) {
    const auto unit = std::make_shared<Sequence>();
    unit->add(convolution(in, pyramidWidth, kernel));
    unit->add(batchNorm(pyramidWidth));
    if (kernel > 1) {
        unit->add(relu());
    }
    return unit;
}

at::Tensor perChannel(const std::array<double, 3>& values) {
    return at::tensor(at::ArrayRef<double>(values)).to(at::kFloat).view({1, 3, 1, 1});
}

/// Left and top lie before a centre, right and bottom after it.
at::Tensor directions(double reach) {
    return (at::tensor({-1.0F, -1.0F, 1.0F, 1.0F}) * reach).view({1, -1, 1, 1});
}

} // namespace

DetectionNetwork::DetectionNetwork(const DetectorCard& card)
    : m_card(card), m_trunk(register_module("backbone", std::make_shared<Trunk>(backboneNamed(card.backbone),
                                                                                card.stride, card.deepest))),
      m_head(register_module("head", std::make_shared<Sequence>())),
      m_output(generalConvolution({.in = pyramidWidth, .out = sides + card.classes.size(), .spread = 0.01})) {
    for (const Trunk::Level& level : m_trunk->levels()) {
        const LayerPointer lateral = normalisedConvolution(level.channels, 1);
        m_head->add(lateral, "lateral" + std::to_string(m_laterals.size()));
        m_laterals.push_back(lateral);
    }
    // The pyramid goes on past the backbone's maps until a few cells span a large object.
    const double coarsest = std::max(static_cast<double>(m_trunk->levels().back().stride), 1.5 * card.reach);
    for (int cell = stride(); cell <= coarsest; cell *= 2) {
        const auto mixer = std::make_shared<Sequence>();
        mixer->add(normalisedConvolution(pyramidWidth, 3));
        if (m_mixers.empty() && stride() == 8) {
            mixer->add(normalisedConvolution(pyramidWidth, 3));
        }
        m_head->add(mixer, "mixer" + std::to_string(m_mixers.size()));
        m_mixers.push_back(mixer);
    }
    m_head->add(m_output, "output");
}

void DetectionNetwork::start(const QString& weights, quint32 seed, Job& job) {
    const QString path =
        weights == pretrainedWeights ? fetchWeights(backboneNamed(m_card.backbone).weights, job) : weights;
    job.report(tr("Building the model"));
    randomiseAll(*this, seed);
    const at::NoGradGuard noGradients;
    // Nearly every cell is background, and a head that did not begin by saying so would first have to learn
    // it.
    stateOf(*m_output).at("bias").slice(0, sides).fill_(-4.7);
    try {
        if (weights != noWeights) {
            m_trunk->load(parseTensors(readTensorFile(path)).tensors);
        }
    } catch (const Error& error) {
        throw error.about(path);
    }
}

void DetectionNetwork::moveTo(const QString& device) {
    const QString usable = device == u"xla" ? "cpu" : device;
    m_watch.emplace(usable);
    m_device = torchDevice(usable);
    to(m_device);
}

QSize DetectionNetwork::cells() const {
    return {(m_card.framing.size + stride() - 1) / stride(),
            (m_card.framing.rows() + stride() - 1) / stride()};
}

at::Tensor DetectionNetwork::inputOf(const std::vector<cv::Mat>& images) const {
    std::vector<cv::Mat> colours;
    std::ranges::transform(images, std::back_inserter(colours), compositeOf);
    return stackOf(colours, m_device).to(at::kFloat).div_(255).permute({0, 3, 1, 2});
}

DetectionNetwork::Maps DetectionNetwork::mapsOf(const at::Tensor& input, const Pass& pass) {
    const Normalisation& usual = backboneNamed(m_card.backbone).normalisation;
    return m_trunk->maps(
        (input - perChannel(usual.mean).to(m_device)).div_(perChannel(usual.deviation).to(m_device)), pass);
}

at::Tensor DetectionNetwork::outputsOf(const Maps& maps, const Pass& pass) {
    std::vector<at::Tensor> levels;
    for (size_t i = 0; i < maps.size(); ++i) {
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
    return m_output->forward(value, pass);
}

std::string DetectionNetwork::describeHead(Graph& graph, const std::vector<std::string>& maps) const {
    std::vector<std::string> levels;
    for (size_t i = 0; i < maps.size(); ++i) {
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
        const auto halved = [i](int length) { return int64_t{((length - 1) >> i) + 1}; };
        value =
            graph.add("Resize",
                      {value, "", "",
                       graph.wholes({1, pyramidWidth, halved(cells().height()), halved(cells().width())})},
                      {{"mode", "nearest"},
                       {"coordinate_transformation_mode", "asymmetric"},
                       {"nearest_mode", "floor"}});
        value = m_mixers[i]->describe(graph, graph.add("Add", {levels[i], value}));
    }
    return m_output->describe(graph, value);
}

at::Tensor DetectionNetwork::centres() const {
    const auto along = [this](int count) { return (at::arange(count, at::kFloat) + 0.5) * stride(); };
    const std::vector<at::Tensor> places =
        at::meshgrid({along(cells().height()), along(cells().width())}, "ij");
    return at::stack({places[1], places[0], places[1], places[0]}).unsqueeze(0);
}

at::Tensor DetectionNetwork::cornersOf(const at::Tensor& outputs) const {
    return outputs.slice(1, 0, sides).clamp_max(longestLogarithm).exp() *
               directions(m_card.reach).to(outputs.device()) +
           centres().to(outputs.device());
}

at::Tensor DetectionNetwork::decoded(const at::Tensor& outputs) const {
    const at::Tensor scores = outputs.slice(1, sides).sigmoid();
    const at::Tensor weights = scores.amax(1, true).pow(sharpness) + tinyScore;
    const auto pooled = [](const at::Tensor& map) { return at::avg_pool2d(map, 3, 1, 1); };
    return at::cat({pooled(cornersOf(outputs) * weights) / pooled(weights), scores}, 1);
}

std::string DetectionNetwork::describe(Graph& graph, const std::string& input) const {
    const Normalisation& usual = backboneNamed(m_card.backbone).normalisation;
    const auto with = [&](const char* operation, const std::string& value, const at::Tensor& constant) {
        return graph.add(operation, {value, constantIn(graph, constant)});
    };
    const std::string normalised =
        with("Div", with("Sub", input, perChannel(usual.mean)), perChannel(usual.deviation));
    const std::string outputs = describeHead(graph, m_trunk->describeMaps(graph, normalised));
    const auto channels = [&](int64_t first, int64_t end) {
        return graph.add("Slice", {outputs, graph.wholes({first}), graph.wholes({end}), graph.wholes({1})});
    };
    const auto pooled = [&](const std::string& map) {
        return graph.add("AveragePool", {map},
                         {{"kernel_shape", Graph::Numbers(2, 3)},
                          {"pads", Graph::Numbers(4, 1)},
                          {"count_include_pad", int64_t{1}}});
    };
    const std::string lengths =
        graph.add("Exp", {with("Min", channels(0, sides), at::full({1}, longestLogarithm, at::kFloat))});
    const std::string corners = with("Add", with("Mul", lengths, directions(m_card.reach)), centres());
    const std::string scores = graph.add("Sigmoid", {channels(sides, sides + m_card.classes.size())});
    const std::string best = graph.add("ReduceMax", {scores}, {{"axes", Graph::Numbers{1}}});
    const std::string weights = with("Add", with("Pow", best, at::full({1}, sharpness, at::kFloat)),
                                     at::full({1}, tinyScore, at::kFloat));
    const std::string averaged =
        graph.add("Div", {pooled(graph.add("Mul", {corners, weights})), pooled(weights)});
    return graph.add("Concat", {averaged, scores}, {{"axis", int64_t{1}}});
}

TensorMap DetectionNetwork::state() const {
    TensorMap tensors = m_trunk->state();
    tensors.merge(stateOf(*m_head, "detector."));
    return tensors;
}

void DetectionNetwork::load(const TensorMap& tensors) {
    copyWeights(tensors, state(), tr("detector"));
}

std::vector<std::vector<at::Tensor>> DetectionNetwork::parameterGroups() const {
    std::vector<std::vector<at::Tensor>> groups = m_trunk->parameterGroups();
    groups.push_back(m_head->parameters());
    return groups;
}

void DetectionNetwork::setTrainedGroups(size_t count) {
    const std::vector<std::vector<at::Tensor>> groups = parameterGroups();
    for (size_t i = 0; i < groups.size(); ++i) {
        for (const at::Tensor& parameter : groups[i]) {
            parameter.set_requires_grad(i + count >= groups.size());
        }
    }
}

} // namespace pupil
