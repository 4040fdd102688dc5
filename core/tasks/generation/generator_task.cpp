#include "core/tasks/generation/generator_task.h"

#include "core/imaging/channels.h"
#include "core/imaging/shrink.h"
#include "core/tasks/matrices.h"

#include <QScopeGuard>

#include <ATen/CPUGeneratorImpl.h>
#include <opencv2/core.hpp>

#include <ranges>

namespace pupil {
namespace {

constexpr int picturesCompared = 512;

bool looksGrey(const cv::Mat& picture) {
    std::array<cv::Mat, 3> channels;
    cv::split(compositeOf(picture), channels.data());
    return std::max(cv::norm(channels[0], channels[1], cv::NORM_INF),
                    cv::norm(channels[1], channels[2], cv::NORM_INF)) <= 3;
}

std::pair<QList<Example>, QJsonObject> materialIn(const Invitation& invitation) {
    std::pair<QList<Example>, QJsonObject> material;
    unpack(invitation.material, material.first, material.second);
    return material;
}

std::shared_ptr<Dcgan> startingNetwork(const GeneratorCard& card, quint32 seed) {
    const std::shared_ptr<Dcgan> network = networkFor(card);
    randomiseAll(*network, seed);
    return network;
}

/// Each picture at 16 x 16 at most, as seen along some fixed directions.
at::Tensor shadowsOf(const at::Tensor& pictures) {
    const at::Tensor small =
        at::avg_pool2d(pictures.cpu(), std::max<int64_t>(1, pictures.size(2) / 16)).flatten(1);
    const at::Tensor directions = at::randn({small.size(1), 256}, at::detail::createCPUGenerator(1));
    return small.matmul(directions / directions.square().sum(0).sqrt());
}

} // namespace

GeneratorTask::GeneratorTask(const QList<Example>& examples, const Exposure& exposure,
                             const TrainingConfig& config, const Recipe& recipe, Job& job,
                             const EventSink& sink)
    : NetworkTask(config, recipe, job, sink),
      m_pictures(examples, Pipeline(framingOf(config, recipe, exposure)),
                 qint64{config.cacheMegabytes} << 20),
      m_card{.size = recipe.size,
             .isGrey = std::ranges::all_of(spreadOfPictures(gridSamples, job), looksGrey)},
      m_network(startingNetwork(m_card, config.seed)), m_device(moveToDevice(*m_network)),
      m_judge(addStepper(m_network->discriminator())), m_painter(addStepper(m_network->generator())),
      m_feed(loaderThreads(), [this, seed = config.seed](qint64 step) {
          return m_pictures.trainingBatch(seed, step, stepsPerEpoch(), [this](int position, int count) {
              const Rows share = m_judge.shareOf(count);
              return position >= share.first && position < share.first + share.count;
          });
      }) {
    invite([&] { return pack(examples, toJson(exposure)); });
}

GeneratorTask::GeneratorTask(const Invitation& invitation, Job& job)
    : GeneratorTask(materialIn(invitation).first, exposureFromJson(materialIn(invitation).second),
                    invitation.config, invitation.recipe, job, {}) {}

std::vector<cv::Mat> GeneratorTask::spreadOfPictures(int most, Job& job) {
    std::vector<cv::Mat> pictures;
    for (const int i : Random{1}.order(m_pictures.size()) | std::views::take(most)) {
        job.yield();
        pictures.push_back(m_pictures.picture(i));
    }
    return pictures;
}

at::Tensor GeneratorTask::input(std::span<const cv::Mat> pictures) const {
    std::vector<cv::Mat> shown;
    std::ranges::transform(pictures, std::back_inserter(shown), compositeOf);
    const at::Tensor colours =
        stackOf(shown, m_device).to(at::kFloat).div_(127.5).sub_(1).permute({0, 3, 1, 2});
    return m_card.isGrey ? colours.mean(1, true) : colours;
}

StepResult GeneratorTask::learn(const StepSettings& settings) {
    const Batch batch = m_feed.take(settings.step, m_judge);
    const auto count = static_cast<int>(batch.pictures.size());
    // With the usual momentum, each network overshoots what the other has just done.
    const StepSettings calm{.step = settings.step, .rates = settings.rates, .momentum = 0.5};
    const at::Tensor noise =
        at::randn({2, count, Dcgan::noiseWidth}, passFor(settings.step, {}).random).to(m_device);

    const double judgeLoss = m_judge.step(calm, count, [&](const Rows& rows) {
        const at::Tensor real = input(std::span(batch.pictures).subspan(rows.first, rows.count));
        m_judge.book(Activity::Transfer);
        Pass pass = passFor(settings.step, rows);
        pass.normMomentum = 0; // the generator's statistics are for its own step to change
        const at::Tensor made = [&] {
            const at::NoGradGuard noGradients;
            return m_network->forward(noise[0].narrow(0, rows.first, rows.count), pass);
        }();
        // Real pictures count as 90% real, so that the discriminator never grows so sure that it teaches
        // nothing.
        const at::Tensor ofReal = m_network->judge(real, pass);
        return ((at::softplus(ofReal) - 0.9 * ofReal).sum() +
                at::softplus(m_network->judge(made, pass)).sum()) /
               count;
    });

    const auto letJudgeLearn = [this](bool learns) {
        for (const at::Tensor& parameter : m_network->discriminator().parameters()) {
            parameter.set_requires_grad(learns);
        }
    };
    letJudgeLearn(false);
    const auto release = qScopeGuard([&] { letJudgeLearn(true); });
    m_painter.startClock();
    const double painterLoss = m_painter.step(calm, count, [&](const Rows& rows) {
        const Pass pass = passFor(settings.step, rows);
        return at::softplus(-m_network->judge(
                                m_network->forward(noise[1].narrow(0, rows.first, rows.count), pass), pass))
                   .sum() /
               count;
    });
    showSamples(settings.step + 1);
    return {.loss = painterLoss, .samples = count, .rivalLoss = judgeLoss};
}

/// About sixty times in a run, since each goes into its log, and more often at first.
void GeneratorTask::showSamples(qint64 stepsDone) {
    const qint64 total = recipe().totalSteps();
    const qint64 interval = std::max<qint64>(1, total / 60);
    if (sink() && (stepsDone % interval == 0 || stepsDone == total ||
                   (stepsDone < interval && std::has_single_bit(static_cast<quint64>(stepsDone))))) {
        Job brief; // a step is not paused or cancelled halfway
        const cv::Mat grid = gridOf(paint(*m_network, noiseOfSamples(0, gridSamples), brief));
        sink()(SampleEvent{.step = stepsDone, .jpeg = encodePicture(shrink(grid, {640, 640}), ".jpg")});
    }
}

/// The sliced Wasserstein distance between training pictures and as many samples.
Metrics GeneratorTask::check(Job& job) {
    if (!isFirst()) {
        return {};
    }
    const at::NoGradGuard noGradients;
    const std::vector<cv::Mat> pictures = spreadOfPictures(picturesCompared, job);
    const auto count = static_cast<int>(pictures.size());
    const int parts = ceilDivide(count, gridSamples);
    std::vector<at::Tensor> real;
    std::vector<at::Tensor> made;
    std::vector<at::Tensor> others; // from other noise, to choose the epoch by
    double loss = 0;
    for (int part = 0; part < parts; ++part) {
        const int first = batchStart(count, parts, part);
        const int some = batchStart(count, parts, part + 1) - first;
        const at::Tensor samples = m_network->forward(noiseOfSamples(first, some).to(m_device), {});
        loss += at::softplus(-m_network->judge(samples, {})).sum().item<double>() / count;
        made.push_back(shadowsOf(samples));
        others.push_back(shadowsOf(m_network->forward(noiseOfSamples(count + first, some).to(m_device), {})));
        real.push_back(shadowsOf(input(std::span(pictures).subspan(first, some))));
    }
    const auto sorted = [](const std::vector<at::Tensor>& shadows) {
        return std::get<0>(at::cat(shadows).sort(0));
    };
    const auto metricsFor = [&](const std::vector<at::Tensor>& shadows) -> Metrics {
        return {.loss = loss,
                .score = (sorted(real) - sorted(shadows)).abs().mean().item<double>(),
                .measure = Measure::Distance};
    };
    m_tuning = metricsFor(others);
    return metricsFor(made);
}

} // namespace pupil
