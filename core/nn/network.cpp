#include "core/nn/network.h"

#include "core/nn/patches.h"

namespace pupil {
namespace {

LayerPointer headLayers(const Architecture& architecture, int64_t features) {
    // An output layer that starts near zero guesses evenly. With weights of the usual size, a short run
    // spends most of its steps unlearning confident random answers.
    constexpr double outputSpread = 0.01;
    if (architecture.reading == Reading::Patches) {
        return std::make_shared<PatchBank>(features);
    }
    if (architecture.reading == Reading::Tiles) {
        const auto head = std::make_shared<Sequence>();
        head->add(patchPool());
        head->add(linear(2 * features, architecture.outputs, true, outputSpread));
        return head;
    }
    if (!architecture.ensemble.isEmpty()) {
        const auto head = std::make_shared<Sequence>();
        head->add(standardisation(features));
        head->add(linear(features, architecture.outputs, true, outputSpread));
        return head;
    }
    if (architecture.head == Head::Plain) {
        return linear(features, architecture.outputs, true, outputSpread);
    }
    constexpr int64_t hidden = 512;
    const double hiddenSpread = std::sqrt(2.0 / static_cast<double>(features));
    const auto head = std::make_shared<Sequence>();
    for (const LayerPointer& layer :
         {batchNorm(features), dropout(0.25), linear(features, hidden, false, hiddenSpread), relu(),
          batchNorm(hidden), dropout(0.5), linear(hidden, architecture.outputs, false, outputSpread)}) {
        head->add(layer);
    }
    return head;
}

/// Lays the features of an image's passes side by side: of the whole image, or of each of its patches.
/// `width` is that of the joined features.
LayerPointer passJoiner(int64_t passes, int64_t width, bool hasPatches) {
    const auto forward = [=](const at::Tensor& input) {
        return input.unflatten(0, {-1, passes}).movedim(1, -2).flatten(-2);
    };
    return stateless(forward, [=](Graph& graph, const std::string& input) {
        if (!hasPatches) {
            return graph.add("Reshape", {input, graph.wholes({-1, width})});
        }
        const Graph::Attributes swap{{"perm", Graph::Numbers{0, 2, 1}}};
        const std::string turned = graph.add("Transpose", {input}, swap);
        return graph.add("Transpose", {graph.add("Reshape", {turned, graph.wholes({-1, width, 0})})}, swap);
    });
}

/// Heads for other classes, and what PyTorch counts for its norm layers.
bool isForeignExtra(const std::string& name) {
    return name.starts_with("fc.") || name.starts_with("head.") || name.starts_with("classifier.") ||
           name.ends_with(".num_batches_tracked");
}

/// For tiles it ends where a cell stands for 8 x 8 pixels: deeper features of a tiny mark depend on where it
/// lies. Anomalies may be of any size, and get 16 x 16.
BackboneLayers layersFor(const Backbone& backbone, Reading reading) {
    BackboneLayers layers = backbone.build();
    if (reading == Reading::Whole) {
        return layers;
    }
    PatchSource source = PatchSource::Tokens;
    if (backbone.patch == 0) {
        const auto last =
            std::ranges::find(layers.stages, reading == Reading::Tiles ? 8 : 16, &Stage::stride);
        layers.features = last->channels;
        layers.stages.erase(std::next(last), layers.stages.end());
        source = layers.pads ? PatchSource::MapWithMargin : PatchSource::Map;
    }
    if (source == PatchSource::MapWithMargin) {
        layers.stages.insert(layers.stages.begin(), {"margin", mirroredMargin()});
    }
    layers.neck = {{"patches", patchesOf(source, layers.features, reading == Reading::Patches),
                    layers.stages.back().group}};
    layers.classifier = "head";
    return layers;
}

/// The stages of all members in a row. They give the weights their names and groups, and do not run so.
BackboneLayers layersFor(const std::vector<MemberNetwork>& members) {
    BackboneLayers layers{.classifier = "head"};
    for (qsizetype i = 0; const MemberNetwork& member : members) {
        for (Stage stage : member.stages()) {
            stage.name = prefixOfMember(i) + stage.name;
            stage.name.resize(stage.name.find_last_not_of('.') + 1);
            layers.stages.push_back(stage);
        }
        layers.features += member.member().width();
        ++i;
    }
    layers.neck = {{"taps", std::make_shared<Sequence>(), layers.stages.back().group}};
    return layers;
}

TensorMap stateOfStages(std::span<const Stage> stages) {
    TensorMap tensors;
    for (const Stage& stage : stages) {
        tensors.merge(stateOf(*stage.layer, stage.name.empty() ? "" : stage.name + '.'));
    }
    return tensors;
}

} // namespace

Network::Network(const Architecture& architecture)
    : m_backbone(backboneNamed(architecture.backbone)), m_reading(architecture.reading),
      m_passes(architecture.passes), m_members(architecture.ensemble.begin(), architecture.ensemble.end()),
      m_layers(m_members.empty() ? layersFor(m_backbone, m_reading) : layersFor(m_members)),
      m_stages(m_layers.stages) {
    const int group = m_stages.back().group + 1;
    const bool concatenates = m_layers.neck.empty() && architecture.head == Head::ConcatPool;
    if (m_layers.neck.empty()) {
        m_layers.neck = {{"pool", globalPool(concatenates), group}};
    }
    const int64_t width = m_layers.features * (concatenates ? 2 : 1) * architecture.passes;
    if (architecture.passes > 1) {
        m_layers.neck.push_back(
            {"join", passJoiner(architecture.passes, width, m_reading != Reading::Whole), group});
    }
    std::ranges::copy(m_layers.neck, std::back_inserter(m_stages));
    m_stages.push_back({.name = concatenates ? "head" : m_layers.classifier,
                        .layer = headLayers(architecture, width),
                        .group = group});
    for (const Stage& stage : m_stages) {
        add(stage.layer);
    }
}

at::Tensor Network::forward(const at::Tensor& input, const Pass& pass) {
    return m_stages.back().layer->forward(features(input, pass), pass);
}

at::Tensor Network::pooled(at::Tensor map, const Pass& pass) {
    for (const Stage& stage : m_layers.neck) {
        map = stage.layer->forward(map, pass);
    }
    return map;
}

at::Tensor Network::features(const at::Tensor& input, const Pass& pass) {
    return pooled(map(input, pass), pass);
}

at::Tensor Network::map(const at::Tensor& input, const Pass& pass) {
    if (!m_members.empty()) {
        std::vector<at::Tensor> parts;
        parts.reserve(m_members.size());
        for (const MemberNetwork& member : m_members) {
            parts.push_back(member.features(input, pass));
        }
        return at::cat(parts, 1);
    }
    return m_xlaBackbone ? m_xlaBackbone->forward(input, pass)
                         : allBut(m_layers.neck.size() + 1, input.to(pass.type), pass);
}

std::vector<FeatureMap> Network::featureMaps(const at::Tensor& input, const Pass& pass) {
    std::vector<FeatureMap> maps;
    at::Tensor value = input.to(pass.type);
    auto section = std::make_shared<Sequence>(); // which fuses its layers as the network does
    for (const Stage& stage : m_layers.stages) {
        section->add(stage.layer);
        if (stage.stride > 0) {
            value = std::exchange(section, std::make_shared<Sequence>())->forward(value, pass);
            const int64_t patchRows = (input.size(2) + stage.stride - 1) / stage.stride;
            maps.push_back({.values = m_backbone.patch > 0
                                          ? value.slice(1, 1).transpose(1, 2).unflatten(2, {patchRows, -1})
                                          : value,
                            .stride = stage.stride});
        }
    }
    return maps;
}

std::string Network::describe(Graph& graph, const std::string& input) const {
    if (m_members.empty()) {
        return Sequence::describe(graph, input);
    }
    std::vector<std::string> parts;
    parts.reserve(m_members.size());
    for (const MemberNetwork& member : m_members) {
        parts.push_back(member.describe(graph, input));
    }
    std::string value =
        parts.size() == 1 ? parts.front() : graph.add("Concat", parts, {{"axis", int64_t{1}}});
    for (const Stage& stage : std::span(m_stages).subspan(m_layers.stages.size())) {
        value = stage.layer->describe(graph, value);
    }
    return value;
}

at::Tensor Network::embeddingOf(const at::Tensor& features) const {
    if (m_members.empty()) {
        return features.dim() == 3 ? features.mean(1) : features;
    }
    return features.unflatten(1, {m_passes, -1}).narrow(2, 0, m_members.front().layers().features).flatten(1);
}

void Network::loadMember(size_t position, const TensorMap& tensors) {
    const MemberNetwork& own = m_members.at(position);
    copyWeights(own.layers().translate != nullptr ? own.layers().translate(tensors) : tensors,
                stateOfStages(own.stages()), backboneNamed(own.member().backbone).title, isForeignExtra);
}

void Network::runBackboneOnXla() {
    if (!m_backbone.isPlain || !m_members.empty()) {
        throw unfitForXla();
    }
    Graph graph;
    describeAllBut(m_layers.neck.size() + 1, graph, XlaLayer::inputName);
    m_xlaBackbone = std::make_shared<XlaLayer>(std::move(graph), *this);
}

std::vector<std::string> Network::outputNames() const {
    const Stage& head = m_stages.back();
    const auto layers = head.layer->named_children();
    const std::string last = layers.is_empty() ? "" : layers.back().key() + '.';
    std::vector<std::string> names;
    for (const auto& entry : head.layer->named_parameters()) {
        if (entry.key().starts_with(last)) {
            names.push_back(head.name + '.' + entry.key());
        }
    }
    return names;
}

void Network::copy(const TensorMap& tensors, bool withHead) {
    copyWeights(m_layers.translate != nullptr ? m_layers.translate(tensors) : tensors,
                stateOfStages(std::span(m_stages).first(m_stages.size() - (withHead ? 0 : 1))),
                m_backbone.title, [&](const std::string& name) {
                    return isForeignExtra(name) || (m_reading != Reading::Whole && !withHead);
                });
}

TensorMap Network::state() const {
    return stateOfStages(m_stages);
}

void Network::setFrozen(bool frozen) {
    for (const Stage& stage : m_stages) {
        for (const at::Tensor& parameter : stage.layer->parameters()) {
            parameter.set_requires_grad(!frozen || &stage == &m_stages.back() || parameter.dim() == 1);
        }
    }
}

std::vector<std::vector<at::Tensor>> Network::parameterGroups() const {
    std::vector<std::vector<at::Tensor>> groups(m_stages.back().group + 1);
    for (const Stage& stage : m_stages) {
        std::ranges::copy(stage.layer->parameters(), std::back_inserter(groups[stage.group]));
    }
    return groups;
}

QList<StageSummary> summarise(const Architecture& architecture, int size, int height) {
    requireLargeEnough(size, backboneNamed(architecture.backbone));
    Network network(architecture);
    network.setFrozen(true);
    const at::NoGradGuard noGradients;
    at::Tensor value = at::zeros({architecture.passes, 3, height > 0 ? height : size, size});
    QList<StageSummary> rows;
    for (const Stage& stage : network.stages()) {
        value = stage.layer->forward(value, {});
        QStringList sides;
        for (const int64_t side : value.sizes().slice(1)) {
            sides << QString::number(side);
        }
        StageSummary row{.name = stage.name.empty() ? "embedding" : QString::fromStdString(stage.name),
                         .output = sides.join(" x "),
                         .group = stage.group};
        for (const at::Tensor& parameter : stage.layer->parameters()) {
            row.parameters += parameter.numel();
            row.trainedWhenFrozen += parameter.requires_grad() ? parameter.numel() : 0;
        }
        rows << row;
    }
    return rows;
}

} // namespace pupil
