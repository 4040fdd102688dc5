#include "core/models/network.h"

#include <ATen/CPUGeneratorImpl.h>

namespace pupil {
namespace {

std::vector<Stage> headStages(const Architecture& architecture, int64_t features, int group) {
    // An output layer that starts near zero guesses evenly. With weights of the usual size, a short run
    // spends most of its steps unlearning confident random answers.
    constexpr double outputSpread = 0.01;
    if (architecture.head == Head::Plain) {
        return {{"pool", globalPool(false), group},
                {"fc", linear(features, architecture.outputs, true, outputSpread), group}};
    }
    constexpr int64_t hidden = 512;
    const double hiddenSpread = std::sqrt(2.0 / static_cast<double>(2 * features));
    const auto head = std::make_shared<Sequence>();
    for (const LayerPointer& layer :
         {batchNorm(2 * features), dropout(0.25), linear(2 * features, hidden, false, hiddenSpread), relu(),
          batchNorm(hidden), dropout(0.5), linear(hidden, architecture.outputs, false, outputSpread)}) {
        head->add(layer);
    }
    return {{"pool", globalPool(true), group}, {"head", head, group}};
}

bool inHead(const std::string& name) {
    return name.starts_with("fc.") || name.starts_with("head.");
}

} // namespace

Network::Network(const Architecture& architecture) {
    const Backbone& backbone = backboneNamed(architecture.backbone);
    const Body body = backbone.build();
    m_title = backbone.title;
    m_stages = body.stages;
    std::ranges::copy(headStages(architecture, body.features, body.stages.back().group + 1),
                      std::back_inserter(m_stages));
    for (const Stage& stage : m_stages) {
        add(stage.layer, stage.name);
    }
}

at::Tensor Network::forward(const at::Tensor& input, const Pass& pass) {
    return m_stages.back().layer->forward(features(input, pass), pass);
}

at::Tensor Network::features(const at::Tensor& input, const Pass& pass) {
    return m_stages.at(m_stages.size() - 2).layer->forward(map(input, pass), pass);
}

at::Tensor Network::map(const at::Tensor& input, const Pass& pass) {
    return m_xlaBody ? m_xlaBody->forward(input, pass) : allBut(2, input.to(pass.type), pass);
}

void Network::runBodyOnXla() {
    Graph graph;
    describeAllBut(2, graph, XlaLayer::inputName);
    m_xlaBody = std::make_shared<XlaLayer>(std::move(graph), *this);
}

at::Tensor Network::logitsOfMap(const at::Tensor& map) {
    return logitsOf(m_stages.at(m_stages.size() - 2).layer->forward(map, {}));
}

std::vector<std::string> Network::outputNames() const {
    const Stage& head = m_stages.back();
    const auto layers = head.layer->named_children();
    const std::string prefix = head.name + '.' + (layers.is_empty() ? "" : layers.back().key() + '.');
    std::vector<std::string> names;
    for (const auto& entry : named_parameters()) {
        if (entry.key().starts_with(prefix)) {
            names.push_back(entry.key());
        }
    }
    return names;
}

void Network::randomise(std::uint64_t seed) {
    const at::NoGradGuard noGradients;
    const at::Generator random = at::detail::createCPUGenerator(seed);
    for (const auto& child : modules(false)) {
        child->as<Layer>()->initialise(random);
    }
}

void Network::loadAll(const TensorMap& tensors) {
    copy(tensors, true);
}

void Network::loadBody(const TensorMap& tensors) {
    copy(tensors, false);
}

void Network::copy(const TensorMap& tensors, bool withHead) {
    const auto mismatch = [&](const QString& how, const std::string& name) {
        return Error(fill(tr("These are not the weights of a %1: %2."), m_title,
                          fill(how, QString::fromStdString(name))),
                     tr("Choose the model that they were made for, or other weights."));
    };
    const TensorMap own = state();
    for (const auto& [name, tensor] : tensors) {
        if (!own.contains(name) && !inHead(name) && !name.starts_with(checkpointPrefix) &&
            !name.ends_with(".num_batches_tracked")) {
            throw mismatch(tr("it has no \"%1\""), name);
        }
    }
    const at::NoGradGuard noGradients;
    for (const auto& [name, tensor] : own) {
        if (!withHead && inHead(name)) {
            continue;
        }
        const auto given = tensors.find(name);
        if (given == tensors.end() || given->second.sizes() != tensor.sizes()) {
            throw mismatch(tr("\"%1\" is missing or has another shape"), name);
        }
        if (!given->second.isfinite().all().item<bool>()) {
            throw mismatch(tr("\"%1\" holds NaN or infinity"), name);
        }
        tensor.copy_(given->second);
    }
}

TensorMap Network::state() const {
    TensorMap tensors;
    for (const auto& kind : {named_parameters(), named_buffers()}) {
        for (const auto& entry : kind) {
            tensors[entry.key()] = entry.value();
        }
    }
    return tensors;
}

void Network::setFrozen(bool frozen) {
    for (const auto& entry : named_parameters()) {
        entry.value().set_requires_grad(!frozen || inHead(entry.key()) || entry.value().dim() == 1);
    }
}

std::vector<std::vector<at::Tensor>> Network::parameterGroups() const {
    std::vector<std::vector<at::Tensor>> groups(m_stages.back().group + 1);
    for (const Stage& stage : m_stages) {
        std::ranges::copy(stage.layer->parameters(), std::back_inserter(groups[stage.group]));
    }
    return groups;
}

QList<StageSummary> summarise(const Architecture& architecture, int size) {
    Network network(architecture);
    network.setFrozen(true);
    const at::NoGradGuard noGradients;
    at::Tensor value = at::zeros({1, 3, size, size});
    QList<StageSummary> rows;
    for (const Stage& stage : network.stages()) {
        value = stage.layer->forward(value, {});
        QStringList sides;
        for (const int64_t side : value.sizes().slice(1)) {
            sides << QString::number(side);
        }
        StageSummary row{
            .name = QString::fromStdString(stage.name), .output = sides.join(" x "), .group = stage.group};
        for (const at::Tensor& parameter : stage.layer->parameters()) {
            row.parameters += parameter.numel();
            row.trainedWhenFrozen += parameter.requires_grad() ? parameter.numel() : 0;
        }
        rows << row;
    }
    return rows;
}

} // namespace pupil
