#include "core/models/network.h"

#include "core/models/patches.h"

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
class PassJoiner : public Layer {
public:
    PassJoiner(int64_t passes, int64_t width, bool hasPatches)
        : m_passes(passes), m_width(width), m_hasPatches(hasPatches) {}

    at::Tensor forward(const at::Tensor& input, const Pass& /*pass*/) override {
        return input.unflatten(0, {-1, m_passes}).movedim(1, -2).flatten(-2);
    }
    std::string describe(Graph& graph, const std::string& input) const override {
        if (!m_hasPatches) {
            return graph.add("Reshape", {input, graph.wholes({-1, m_width})});
        }
        const Graph::Attributes swap{{"perm", Graph::Numbers{0, 2, 1}}};
        const std::string turned = graph.add("Transpose", {input}, swap);
        return graph.add("Transpose", {graph.add("Reshape", {turned, graph.wholes({-1, m_width, 0})})}, swap);
    }

private:
    int64_t m_passes;
    int64_t m_width; ///< Of the joined features.
    bool m_hasPatches;
};

/// Heads for other classes, and what PyTorch counts for its norm layers.
bool isForeignExtra(const std::string& name) {
    return name.starts_with("fc.") || name.starts_with("head.") || name.starts_with("classifier.") ||
           name.ends_with(".num_batches_tracked");
}

/// For tiles it ends where a cell stands for 8 x 8 pixels: deeper features of a tiny mark depend on where it
/// lies. Anomalies may be of any size, and get 16 x 16.
Body bodyFor(const Backbone& backbone, Reading reading) {
    Body body = backbone.build();
    if (reading == Reading::Whole) {
        return body;
    }
    PatchSource source = PatchSource::Tokens;
    if (backbone.patch == 0) {
        const at::NoGradGuard noGradients;
        const int64_t cells = reading == Reading::Tiles ? 8 : 4;
        at::Tensor map = at::zeros({1, 3, 65, 65});
        auto stage = body.stages.begin();
        for (; stage != body.stages.end() && (map = stage->layer->forward(map, {})).size(2) >= cells;
             ++stage) {
            body.features = map.size(1);
            source = map.size(2) > cells ? PatchSource::MapWithMargin
                                         : PatchSource::Map; // the 65th pixel has a cell
        }
        body.stages.erase(stage, body.stages.end());
    }
    if (source == PatchSource::MapWithMargin) {
        body.stages.insert(body.stages.begin(), {"margin", mirroredMargin()});
    }
    body.neck = {
        {"patches", patchesOf(source, body.features, reading == Reading::Patches), body.stages.back().group}};
    body.classifier = "head";
    return body;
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
      m_body(bodyFor(m_backbone, m_reading)), m_stages(m_body.stages) {
    const int group = m_stages.back().group + 1;
    const bool concatenates = m_body.neck.empty() && architecture.head == Head::ConcatPool;
    if (m_body.neck.empty()) {
        m_body.neck = {{"pool", globalPool(concatenates), group}};
    }
    const int64_t width = m_body.features * (concatenates ? 2 : 1) * architecture.passes;
    if (architecture.passes > 1) {
        m_body.neck.push_back(
            {"join", std::make_shared<PassJoiner>(architecture.passes, width, m_reading != Reading::Whole),
             group});
    }
    std::ranges::copy(m_body.neck, std::back_inserter(m_stages));
    m_stages.push_back({.name = concatenates ? "head" : m_body.classifier,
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
    for (const Stage& stage : m_body.neck) {
        map = stage.layer->forward(map, pass);
    }
    return map;
}

at::Tensor Network::features(const at::Tensor& input, const Pass& pass) {
    return pooled(map(input, pass), pass);
}

at::Tensor Network::map(const at::Tensor& input, const Pass& pass) {
    return m_xlaBody ? m_xlaBody->forward(input, pass)
                     : allBut(m_body.neck.size() + 1, input.to(pass.type), pass);
}

void Network::runBodyOnXla() {
    if (!m_backbone.isPlain) {
        throw unfitForXla();
    }
    Graph graph;
    describeAllBut(m_body.neck.size() + 1, graph, XlaLayer::inputName);
    m_xlaBody = std::make_shared<XlaLayer>(std::move(graph), *this);
}

at::Tensor Network::logitsOfMap(const at::Tensor& map, const Pass& pass) {
    return logitsOf(pooled(map, pass));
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

void Network::loadAll(const TensorMap& tensors) {
    copy(tensors, true);
}

void Network::loadBody(const TensorMap& tensors) {
    copy(tensors, false);
}

void Network::copy(const TensorMap& tensors, bool withHead) {
    copyWeights(m_body.translate != nullptr ? m_body.translate(tensors) : tensors,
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
