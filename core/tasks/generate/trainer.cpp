#include "core/tasks/generate/trainer.h"

#include "core/device/backend.h"
#include "core/imaging/channels.h"
#include "core/imaging/shrink.h"
#include "core/task/matrices.h"
#include "core/vision/image_settings.h"

#include <QScopeGuard>

#include <ATen/CPUGeneratorImpl.h>
#include <opencv2/core.hpp>

#include <ranges>

namespace pupil {
namespace {

constexpr int imagesCompared = 512;

bool looksGrey(const cv::Mat& image) {
    std::array<cv::Mat, 3> channels;
    cv::split(compositeOf(image), channels.data());
    return std::max(cv::norm(channels[0], channels[1], cv::NORM_INF),
                    cv::norm(channels[1], channels[2], cv::NORM_INF)) <= 3;
}

Framing generatorFraming(const Settings& settings, const Exposure& exposure) {
    const auto own = settings.part<ImageSettings>();
    return {.size = own.size.value_or(GeneratorCard().size),
            .resize = own.resize.value_or(Resize::Squish),
            .exposure = exposure};
}

std::shared_ptr<Dcgan> startingNetwork(const GeneratorCard& card, quint32 seed) {
    const std::shared_ptr<Dcgan> network = networkFor(card);
    randomiseAll(*network, seed);
    return network;
}

/// Each image at 16 x 16 at most, as seen along some fixed directions.
at::Tensor projectionsOf(const at::Tensor& images) {
    const at::Tensor small =
        at::avg_pool2d(images.cpu(), std::max<int64_t>(1, images.size(2) / 16)).flatten(1);
    const at::Tensor directions = at::randn({small.size(1), 256}, at::detail::createCPUGenerator(1));
    return small.matmul(directions / directions.square().sum(0).sqrt());
}

} // namespace

GeneratorTrainer::GeneratorTrainer(const QList<Example>& examples, const Exposure& exposure, Plan plan,
                                   Job& job, EventSink sink)
    : Trainer(std::move(plan), job, std::move(sink)),
      m_images(examples, Pipeline(generatorFraming(settings(), exposure)),
               qint64{settings().machine.cacheMegabytes} << 20),
      m_card{.size = generatorFraming(settings(), exposure).size,
             .isGrey = std::ranges::all_of(spreadOfImages(gridSamples, job), looksGrey)},
      m_network(startingNetwork(m_card, settings().training.seed)), m_device(moveToDevice(*m_network)),
      m_judge(addStepper(m_network->discriminator())), m_painter(addStepper(m_network->generator())),
      m_feed(loaderThreads(), [this, seed = settings().training.seed](qint64 step) {
          return m_images.trainingBatch(seed, step, stepsPerEpoch(), [this](int position, int count) {
              const Rows share = m_judge.shareOf(count);
              return position >= share.first && position < share.first + share.count;
          });
      }) {
    setUpWorkers([&] { return pack(examples, toJson(exposure)); });
}

std::vector<cv::Mat> GeneratorTrainer::spreadOfImages(int most, Job& job) {
    std::vector<cv::Mat> images;
    for (const int i : Random{1}.order(m_images.size()) | std::views::take(most)) {
        job.yield();
        images.push_back(m_images.image(i));
    }
    return images;
}

at::Tensor GeneratorTrainer::input(std::span<const cv::Mat> images) const {
    std::vector<cv::Mat> shown;
    std::ranges::transform(images, std::back_inserter(shown), compositeOf);
    const at::Tensor colours =
        stackOf(shown, m_device).to(at::kFloat).div_(127.5).sub_(1).permute({0, 3, 1, 2});
    return m_card.isGrey ? colours.mean(1, true) : colours;
}

StepResult GeneratorTrainer::learn(const StepSettings& next) {
    const Batch batch = m_feed.take(next.step, m_judge);
    const auto count = static_cast<int>(batch.images.size());
    // With the usual momentum, each network overshoots what the other has just done.
    const StepSettings calm{.step = next.step, .rates = next.rates, .momentum = 0.5};
    const at::Tensor noise =
        sentTo(at::randn({2, count, Dcgan::noiseWidth}, passFor(next.step, {}).random), m_device);

    const double judgeLoss = m_judge.step(calm, count, [&](const Rows& rows) {
        const at::Tensor real = input(std::span(batch.images).subspan(rows.first, rows.count));
        m_judge.book(Activity::Transfer);
        Pass pass = passFor(next.step, rows);
        pass.normMomentum = 0; // the generator's statistics are for its own step to change
        const at::Tensor made = [&] {
            const at::NoGradGuard noGradients;
            return m_network->forward(noise[0].narrow(0, rows.first, rows.count), pass);
        }();
        // Real images count as 90% real, so that the discriminator never grows so sure that it teaches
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
        const Pass pass = passFor(next.step, rows);
        return at::softplus(-m_network->judge(
                                m_network->forward(noise[1].narrow(0, rows.first, rows.count), pass), pass))
                   .sum() /
               count;
    });
    showSamples(next.step + 1);
    return {.loss = painterLoss, .samples = count, .rivalLoss = judgeLoss};
}

/// About sixty times in a run, since each goes into its log, and more often at first.
void GeneratorTrainer::showSamples(qint64 stepsDone) {
    const qint64 total = recipe().totalSteps();
    const qint64 interval = std::max<qint64>(1, total / 60);
    if (sink() && (stepsDone % interval == 0 || stepsDone == total ||
                   (stepsDone < interval && std::has_single_bit(static_cast<quint64>(stepsDone))))) {
        Job brief; // a step is not paused or cancelled halfway
        const cv::Mat grid = gridOf(paint(*m_network, noiseOfSamples(0, gridSamples), brief));
        sink()(SampleEvent{.step = stepsDone, .jpeg = encodeImage(shrink(grid, {640, 640}), ".jpg")});
    }
}

Metrics GeneratorTrainer::check(Job& job) {
    if (!isFirst()) {
        return {};
    }
    const at::NoGradGuard noGradients;
    const std::vector<cv::Mat> images = spreadOfImages(imagesCompared, job);
    const auto count = static_cast<int>(images.size());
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
        made.push_back(projectionsOf(samples));
        others.push_back(
            projectionsOf(m_network->forward(noiseOfSamples(count + first, some).to(m_device), {})));
        real.push_back(projectionsOf(input(std::span(images).subspan(first, some))));
    }
    const auto sorted = [](const std::vector<at::Tensor>& projections) {
        return std::get<0>(at::cat(projections).sort(0));
    };
    const auto metricsFor = [&](const std::vector<at::Tensor>& projections) -> Metrics {
        return {.loss = loss,
                .score = (sorted(real) - sorted(projections)).abs().mean().item<double>(),
                .measure = imageDistance};
    };
    m_tuning = metricsFor(others);
    return metricsFor(made);
}

} // namespace pupil
