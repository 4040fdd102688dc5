#include "core/vision/image_model.h"

#include "core/device/backend.h"
#include "core/distributed/sharing.h"
#include "core/imaging/channels.h"
#include "core/jobs/prefetcher.h"
#include "core/nn/patches.h"
#include "core/task/matrices.h"
#include "core/task/model_file.h"
#include "core/vectors/matrix.h"
#include "core/vision/vision_task.h"

#include <torch/csrc/autograd/autograd.h>

namespace pupil {
namespace {

at::Tensor heatOfMap(const at::Tensor& score, const at::Tensor& map) {
    const at::Tensor weights = torch::autograd::grad({score}, {map}).front().mean({2, 3}, true);
    const at::Tensor parts = (weights * map.detach()).sum(at::IntArrayRef{0, 1});
    // The cells share the rest of the score alike. A class that leans on its bias would otherwise have no
    // heat.
    return parts + (score.detach() - parts.sum()) / parts.numel();
}

/// Of an ensemble's file, the last member that has that backbone. Of any other, all.
TensorMap backboneIn(const TensorFile& file, const QString& backbone) {
    const Ensemble ensemble = file.metadata.contains("pupil_version")
                                  ? ensembleFromJson(descriptionIn(file.metadata).json["ensemble"])
                                  : Ensemble();
    if (ensemble.isEmpty()) {
        return file.tensors;
    }
    QStringList keys;
    std::ranges::transform(ensemble, std::back_inserter(keys), &Member::backbone);
    if (!keys.contains(backbone)) {
        throw Error(fill(tr("This model has no %1."), backboneNamed(backbone).title),
                    fill(tr("Choose one of its backbones: %1."), quotedList(keys)), Error::Kind::Mismatch);
    }
    const std::string prefix = prefixOfMember(keys.lastIndexOf(backbone));
    TensorMap own;
    for (const auto& [name, tensor] : file.tensors) {
        if (name.starts_with(prefix)) {
            own[name.substr(prefix.size())] = tensor;
        }
    }
    return own;
}

/// Attention reads each patch with a weight of its own, so the gradient is not averaged over them.
at::Tensor heatOfTokens(const at::Tensor& score, const at::Tensor& tokens) {
    return (torch::autograd::grad({score}, {tokens}).front() * tokens.detach())
        .sum(at::IntArrayRef{0, 2})
        .slice(0, 1);
}

} // namespace

std::unique_ptr<ImageModel> ImageModel::fromBytes(const QByteArray& bytes) {
    const TensorFile file = parseTensors(bytes);
    auto model = std::make_unique<ImageModel>(cardFromMetadata(file.metadata));
    model->m_network.loadAll(file.tensors);
    return model;
}

std::unique_ptr<ImageModel> ImageModel::starting(ModelCard card, const Settings& settings, Job& job) {
    const TrainingSettings& training = settings.training;
    if (!card.ensemble.isEmpty() && training.weights == pretrainedWeights) {
        card.normalisation = backboneNamed(card.backbone).normalisation;
        auto model = std::make_unique<ImageModel>(std::move(card)); // its head starts at zero
        for (size_t i = 0; const Member& member : model->card().ensemble) {
            const QString file = fetchWeights(backboneNamed(member.backbone).weights, job);
            try {
                model->network().loadMember(i++, parseTensors(readTensorFile(file)).tensors);
            } catch (const Error& error) {
                throw error.about(file);
            }
        }
        model->moveTo(settings.machine.device);
        return model;
    }
    const QString path = training.weights == pretrainedWeights
                             ? fetchWeights(backboneNamed(card.backbone).weights, job)
                             : training.weights;
    job.report(tr("Building the model"));
    requireLargeEnough(std::min(card.framing.size, card.framing.rows()), backboneNamed(card.backbone));
    card.normalisation = backboneNamed(card.backbone).normalisation;
    auto model = std::make_unique<ImageModel>(std::move(card));
    model->network().randomise(training.seed);
    if (!training.isFromScratch()) {
        try {
            const QByteArray bytes = readTensorFile(path);
            training.continues
                ? model->takeOver(*fromBytes(bytes))
                : model->network().loadBackbone(backboneIn(parseTensors(bytes), model->card().backbone));
        } catch (const Error& error) {
            throw error.about(path);
        }
    }
    model->moveTo(settings.machine.device);
    return model;
}

/// Classes are matched by name. A new one starts as the mean of the old, neither favoured nor ruled out.
void ImageModel::takeOver(ImageModel& earlier) {
    if (earlier.m_card.backbone != m_card.backbone || earlier.m_card.head != m_card.head) {
        throw Error(tr("A model can only be continued with the backbone and the head that it has."),
                    fill(tr("Choose the model %1 and the head %2."), earlier.m_card.backbone,
                         keyOf(headChoices, earlier.m_card.head)),
                    Error::Kind::Mismatch);
    }
    if (earlier.m_card.scale.has_value() != m_card.scale.has_value()) {
        throw Error(tr("A model of classes cannot be continued as one of numbers, nor the other way round."),
                    tr("Use its file as the starting weights instead."), Error::Kind::Mismatch);
    }
    const at::NoGradGuard noGradients;
    TensorMap tensors = earlier.m_network.state();
    const Scale from = earlier.m_card.scale.value_or(Scale());
    const Scale to = m_card.scale.value_or(Scale());
    for (const std::string& name : m_network.outputNames()) {
        std::vector<at::Tensor> rows;
        for (const QString& label : std::as_const(m_card.classes)) {
            const qsizetype row = earlier.m_card.classes.indexOf(label);
            rows.push_back(row < 0 ? tensors[name].mean(0) : tensors[name][row]);
        }
        const double shift = tensors[name].dim() == 1 ? to.standard(from.centre) : 0;
        tensors[name] = at::stack(rows) * (from.deviation / to.deviation) + shift;
    }
    m_network.loadAll(tensors);
}

QByteArray ImageModel::toBytes() const {
    return serialiseTensors({.tensors = m_network.state(), .metadata = toMetadata(m_card)});
}

void ImageModel::moveTo(const QString& device) {
    m_watch.emplace(device);
    m_deviceName = device;
    m_device = torchDevice(device);
    m_network.to(m_device);
    if (device == "xla") {
        m_network.runBackboneOnXla();
    }
}

at::Tensor ImageModel::input(const std::vector<cv::Mat>& images) const {
    const int64_t width = images.front().cols;
    // A factor for each place in a row, because LibTorch does not vectorise a loop over three channels.
    const auto alongRow = [&](const std::array<double, 3>& values) {
        return sentTo(at::tensor(at::ArrayRef<double>(values)).mul(255).to(at::kFloat).repeat({width, 1}),
                      m_device);
    };
    at::Tensor colours = stackOf(images, m_device).to(at::kFloat);
    if (const Exposure& exposure = m_card.framing.exposure; exposure.passes() > 1) {
        const at::Tensor mix = sentTo(asTensor(mixOf(exposure)).clone(), m_device);
        colours = at::linear(colours, mix.slice(1, 0, -1), mix.select(1, -1))
                      .unflatten(3, {-1, 3})
                      .movedim(3, 1)
                      .contiguous()
                      .flatten(0, 1);
    }
    // The permutation leaves them channels-last.
    return colours.sub_(alongRow(m_card.normalisation.mean))
        .div_(alongRow(m_card.normalisation.deviation))
        .permute({0, 3, 1, 2});
}

at::Tensor ImageModel::logits(const std::vector<cv::Mat>& images, const Pass& pass) {
    return m_network.forward(input(images), pass);
}

int ImageModel::inferenceBatchSize() const {
    // Layers wait on memory unless their maps fit a processor's cache, but a ResNet's weights weigh more.
    const int onCpu = m_card.ensemble.isEmpty() && backboneNamed(m_card.backbone).isPlain ? 16 : 4;
    const int pixelsPerBatch = (m_deviceName == u"cpu" ? onCpu : 64) * 224 * 224;
    const Framing& framing = m_card.framing;
    return std::clamp(pixelsPerBatch / (framing.size * framing.rows() * framing.exposure.passes()), 1,
                      m_deviceName == u"cpu" ? 64 : 256);
}

at::Tensor Inference::through(const std::vector<cv::Mat>& images,
                              const std::function<at::Tensor(const at::Tensor&)>& reduce, bool allowsInt8) {
    const at::NoGradGuard noGradients;
    std::vector<at::Tensor> parts;
    for (std::span rest(images); !rest.empty();) {
        const auto part = rest.first(std::min(m_passLimit, rest.size()));
        try {
            parts.push_back(reduce(m_model.network().features(
                m_model.input({part.begin(), part.end()}), {.packed = &m_packed, .allowsInt8 = allowsInt8})));
            rest = rest.subspan(part.size());
        } catch (const std::exception&) {
            if (part.size() == 1 || !ranOutOfMemory()) {
                throw;
            }
            m_passLimit = (part.size() + 1) / 2;
        }
    }
    return at::cat(parts);
}

Outputs Inference::outputs(const std::vector<cv::Mat>& views, int looks) {
    const int64_t classes = m_model.card().classes.size();
    const at::Tensor rows =
        through(views, [this](const at::Tensor& features) {
            return at::cat({m_model.network().logitsOf(features), m_model.network().embeddingOf(features)},
                           1);
        }).unflatten(0, {-1, looks});
    Outputs outputs{.logits = toMatrix(rows.slice(2, 0, classes).mean(1)),
                    .vectors = toMatrix(rows.select(1, 0).slice(1, classes))};
    normaliseRows(outputs.vectors);
    return outputs;
}

Outputs Inference::outputs(const std::vector<Views>& images) {
    Outputs all;
    std::vector<cv::Mat> looks;
    for (const Views& views : images) {
        if (views.tiles.isEmpty()) {
            std::ranges::copy(views.images, std::back_inserter(looks));
            continue;
        }
        const Outputs tiles = outputs(views.images);
        const auto [logits, best] = asTensor(tiles.logits).max(0, true);
        all.append({.logits = toMatrix(logits),
                    .vectors = toMatrix(directionsOf(asTensor(tiles.vectors).mean(0, true)))});
        QList<QRect>& deciding = all.tiles.emplace_back();
        const std::optional<int> sought = m_model.card().definition().soughtClass();
        for (int label = 0; label < best.size(1); ++label) {
            // Nothing speaks for its absence but that the worst tile is not bad.
            deciding << views.tiles[best[0][sought.value_or(label)].item<int>()];
        }
    }
    if (!looks.empty()) {
        all = outputs(looks, static_cast<int>(looks.size() / images.size()));
    }
    std::ranges::transform(images, std::back_inserter(all.notes), &Views::note);
    return all;
}

Outputs Inference::outputs(ImageSet& images, int loaderThreads, Job& job) {
    const int batchSize = m_model.inferenceBatchSize();
    const Shards shards(images.size(), batchSize, job);
    Prefetcher<cv::Mat> loaded(
        {.end = std::ssize(shards.own()), .threads = loaderThreads, .ahead = 2 * batchSize},
        [&](qint64 i) { return images.image(shards.own()[i]); });
    Outputs all;
    shards.run(
        tr("Checking the model"),
        [&](int count) {
            std::vector<cv::Mat> views(count);
            std::ranges::generate(views, [&] { return loaded.take(); });
            return pack(outputs(views));
        },
        [&](int /*first*/, const QByteArray& bytes) {
            Outputs batch;
            unpack(bytes, batch);
            all.append(batch);
        });
    for (int row = 0; const Example& example : images.examples()) {
        all.rows[example.hash] = row++;
    }
    m_secondsWaited += loaded.secondsWaited();
    return all;
}

at::Tensor Inference::heatOfPatches(const at::Tensor& patches, std::optional<int> wanted) {
    if (const auto* bank = dynamic_cast<const PatchBank*>(m_model.network().stages().back().layer.get())) {
        return wanted ? bank->heatOf(patches) : bank->levelsOf(patches);
    }
    const int label = wanted.value_or(0);
    const at::Tensor logits = m_model.network().logitsOf(patches.requires_grad_())[0];
    const at::Tensor score = logits[label] - (m_model.card().threshold ? 0 : 1) * logits.mean();
    const at::Tensor heat =
        (torch::autograd::grad({score}, {patches}).front() * (patches - patches.mean(1, true)))
            .sum(2)[0]
            .relu();
    return heat / heat.max().clamp_min(1e-12);
}

at::Tensor Inference::heatOfEnsemble(const cv::Mat& view, int label) {
    const TensorMap state = m_model.network().state();
    const auto byPass = [passes = m_model.card().framing.exposure.passes()](const at::Tensor& row) {
        return row.view({passes, -1});
    };
    const at::Tensor all = state.at(ensemble_head::weights).detach();
    const bool competes = m_model.card().givesOneClass(); // what all classes gain alike decides nothing
    const at::Tensor weights =
        byPass((competes ? all[label] - all.mean(0) : all[label]) * state.at(ensemble_head::scale));
    const at::Tensor centre = byPass(state.at(ensemble_head::centre));
    const at::Tensor input = m_model.input({view});
    const std::array<int64_t, 2> cells{std::max(gridSide, view.rows / 16),
                                       std::max(gridSide, view.cols / 16)};
    at::Tensor heat = at::zeros(cells);
    for (int64_t first = 0; const MemberNetwork& member : m_model.network().members()) {
        const int64_t width = member.member().width();
        heat += member.heatOf(input, weights.narrow(1, first, width), centre.narrow(1, first, width), cells,
                              {.packed = &m_packed});
        first += width;
    }
    return heat.relu() / heat.max().clamp_min(1e-12);
}

cv::Mat Inference::heatOf(const cv::Mat& view, std::optional<int> wanted) {
    const int label = wanted.value_or(0);
    keepBackwardOnThisThread();
    if (!m_model.card().ensemble.isEmpty()) {
        return toMatrix(heatOfEnsemble(view, label));
    }
    at::Tensor map;
    {
        const at::NoGradGuard noGradients;
        map = m_model.network().map(m_model.input({view}), {.packed = &m_packed});
    }
    int64_t rows =
        map.dim() == 4 ? map.size(2) : ceilDivide(view.rows, backboneNamed(m_model.card().backbone).patch);
    if (m_model.card().architecture().reading != Reading::Whole) {
        const at::Tensor patches = m_model.network().pooled(map, {});
        rows -= map.dim() == 4 && patches.size(1) < rows * map.size(3) ? 1 : 0; // a margin's
        return toMatrix(heatOfPatches(patches, wanted).view({rows, -1}));
    }
    at::Tensor tokens;
    const at::Tensor features = m_model.network().pooled(map.requires_grad_(), {.tokens = &tokens});
    const at::Tensor logits = m_model.network().logitsOf(features)[0];
    // What all classes gain alike decides nothing in a softmax.
    const at::Tensor score =
        m_model.card().threshold || logits.numel() == 1 ? logits[label] : logits[label] - logits.mean();
    const at::Tensor heat =
        (tokens.defined() ? heatOfTokens(score, tokens) : heatOfMap(score, map)).relu().view({rows, -1});
    return toMatrix(heat / heat.max().clamp_min(1e-12));
}

} // namespace pupil
