#pragma once

#include "core/models/row_networks.h"
#include "core/tasks/batches.h"
#include "core/tasks/network_task.h"
#include "core/tasks/tables/table_card.h"

namespace pupil {

/// Predicts a table's column from its others, or a rating from its user and its item.
class TableTask : public NetworkTask {
public:
    TableTask(const TablePointer& data, const TrainingConfig& config, const Recipe& recipe, Job& job,
              const EventSink& sink);
    TableTask(const Invitation& invitation, Job& job);

    [[nodiscard]] TensorMap weights() const override { return stateOf(*m_network); }
    [[nodiscard]] QJsonObject metadata() const override { return toMetadata(m_material.card); }
    [[nodiscard]] Measure measure() const override { return m_material.card.measure(); }
    [[nodiscard]] std::optional<Metrics> tuningMetrics() const override { return m_tuningMetrics; }
    [[nodiscard]] double guessingLoss() const override {
        return target().isNumber() ? 1 : std::log(target().classes.size());
    }

protected:
    StepResult learn(const StepSettings& settings) override;
    Metrics check(Job& job) override;
    void setWeights(const TensorMap& tensors) override {
        copyWeights(tensors, weights(), tr("model of this table"));
    }

private:
    /// The training rows.
    struct Material {
        TableCard card;
        cv::Mat inputs;
        cv::Mat targets;         ///< A class's position or a standardised number, and the row's weight.
        std::vector<int> tuning; ///< The rows that are held back.
    };
    static Material materialOf(const TableData& data, const TrainingConfig& config, const Recipe& recipe);
    static Material materialIn(const Invitation& invitation);
    TableTask(Material material, const TrainingConfig& config, const Recipe& recipe, Job& job,
              const EventSink& sink);
    [[nodiscard]] const Target& target() const { return m_material.card.target; }

    Material m_material;
    TablePointer m_data; ///< Only the first worker has it, and validates alone.
    std::shared_ptr<RowNetwork> m_network;
    at::Device m_device;
    Stepper& m_stepper;
    BatchOrder m_order;
    std::optional<Metrics> m_tuningMetrics;
};

} // namespace pupil
