#pragma once

#include "core/nn/row_networks.h"
#include "core/task/batches.h"
#include "core/task/trainer.h"
#include "core/tasks/tabular/predictor.h"

namespace pupil {

struct TrainingRows {
    cv::Mat inputs;
    cv::Mat targets;         ///< A class's position or a standardised number, and the row's weight.
    std::vector<int> tuning; ///< The table's rows that are held back.
};

[[nodiscard]] TrainingRows trainingRowsOf(const TableData& data, const TableCard& card, const Plan& plan);

/// Trains any model of rows. Only the first worker's plan has the table, so it validates alone.
class TableTrainer : public Trainer {
public:
    TableTrainer(std::unique_ptr<TableModel> model, TrainingRows rows, Plan plan, Job& job, EventSink sink);

    [[nodiscard]] TensorMap weights() const override { return stateOf(m_model->network()); }
    [[nodiscard]] QJsonObject metadata() const override;
    [[nodiscard]] Measure measure() const override { return m_model->card().measure(); }
    [[nodiscard]] std::optional<Metrics> tuningMetrics() const override { return m_tuningMetrics; }
    [[nodiscard]] double guessingLoss() const override {
        return target().isNumber() ? 1 : std::log(target().classes.size());
    }

protected:
    StepResult learn(const StepSettings& next) override;
    Metrics check(Job& job) override;
    void setWeights(const TensorMap& tensors) override {
        copyWeights(tensors, weights(), tr("model of this table"));
    }

private:
    [[nodiscard]] const Target& target() const { return m_model->card().target; }

    std::unique_ptr<TableModel> m_model;
    TrainingRows m_rows;
    at::Device m_device;
    Stepper& m_stepper;
    BatchOrder m_order;
    std::optional<Metrics> m_tuningMetrics;
};

} // namespace pupil
