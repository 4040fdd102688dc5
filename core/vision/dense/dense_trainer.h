#pragma once

#include "core/task/trainer.h"
#include "core/vision/dense/map_cache.h"
#include "core/vision/dense/windows.h"

namespace pupil {

/// While the backbone is frozen, the head learns from the kept maps of a few views of each window. After
/// that, every step sees new ones.
class DenseTrainer : public Trainer {
public:
    [[nodiscard]] TensorMap weights() const final { return m_network->state(); }
    [[nodiscard]] double guessingLoss() const final { return 0; }

protected:
    struct View {
        int window = 0;
        Random random;
        qint64 round = 0; ///< How often training has been through the examples.
    };
    using Loss = std::function<at::Tensor(const at::Tensor& outputs, const Rows& rows)>;

    /// The maps of `checkedWindows` are kept too.
    DenseTrainer(const Plan& plan, std::shared_ptr<DenseNetwork> network, const Framing& framing,
                 const QList<BoxedExample>& training, qsizetype checkedWindows, Job& job,
                 const EventSink& sink);

    [[nodiscard]] virtual Loss lossFor(const std::vector<View>& batch) = 0;
    StepResult learn(const StepSettings& next) final;
    void setWeights(const TensorMap& tensors) final;
    void setFrozen(bool frozen) final;

    [[nodiscard]] WindowSet& training() { return m_training; }
    [[nodiscard]] qint64 cacheBytes() const { return qint64{settings().machine.cacheMegabytes} << 20; }
    /// For a window that is only checked. With its number among those, its maps may be kept.
    [[nodiscard]] at::Tensor checkedOutputs(std::optional<qsizetype> number,
                                            const std::function<cv::Mat()>& render, const Pass& pass);

private:
    [[nodiscard]] std::vector<View> viewsAt(qint64 step);
    [[nodiscard]] at::Tensor outputsFor(std::span<const View> views, const Pass& pass);
    void forgetMaps();

    std::shared_ptr<DenseNetwork> m_network;
    int m_views;
    qsizetype m_checkedWindows;
    WindowSet m_training;
    Stepper* m_stepper = nullptr;
    std::optional<MapCache> m_maps;              ///< While the backbone is frozen.
    std::pair<qint64, std::vector<int>> m_order; ///< A round, and its windows.
};

} // namespace pupil
