#include "core/vision/vision_task.h"
#include "ui/app/state/export_state.h"
#include "ui/pages/evaluate/result_tabs.h"
#include "ui/widgets/colours.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/plots/plot.h"

#include <QSlider>

namespace pupil::ui {
namespace {

/// The scores of normal and of defective images, and the limit between them, which can be dragged.
class AlarmPlot : public Plot {
public:
    explicit AlarmPlot(const std::function<void(double)>& moveLimit)
        : Plot(pupil::tr("Score, from Pupil's own limit"), pupil::tr("Images")),
          m_limit(new QCPItemStraightLine(this)) {
        addBars(pupil::tr("Normal"), colours::blue);
        addBars(pupil::tr("Defective"), colours::vermilion);
        m_limit->setPen(QPen(colours::orange, 3));
        legend->setFillOrder(QCPLegend::foColumnsFirst);
        const auto counts = QSharedPointer<QCPAxisTickerFixed>::create();
        counts->setScaleStrategy(QCPAxisTickerFixed::ssMultiples);
        yAxis->setTicker(counts);
        setCursor(Qt::SplitHCursor);
        const auto drag = [this, moveLimit](const QMouseEvent* event) {
            if (event->buttons().testFlag(Qt::LeftButton)) {
                moveLimit(xAxis->pixelToCoord(event->position().x()));
            }
        };
        connect(this, &QCustomPlot::mousePress, this, drag);
        connect(this, &QCustomPlot::mouseMove, this, drag);
    }

    void setScores(const Review& review) {
        const ClassEvaluation& answers = review.evaluation();
        std::array<QList<double>, 2> scores;
        for (int image = 0; image < answers.total(); ++image) {
            // Rounded, so that the bars hold still while the limit moves.
            const double score =
                (answers.logits(image)[1] - answers.logits(image)[0]) * review.card.temperature +
                review.card.limitShift;
            scores.at(answers.actual(image).first()) << std::round(score * 1e3) / 1e3;
        }
        const auto [low, high] = std::ranges::minmax(scores[0] + scores[1] + QList{-1.0, 1.0});
        const double step = (high - low) / 36; // with an edge at Pupil's own limit
        const Bins bins(std::floor(low / step) * step, (std::floor(low / step) + 37) * step, 37);
        bins.show(*graph(0), scores[0]);
        bins.show(*graph(1), scores[1]);
        xAxis->setRange(bins.range());
        redrawSoon();
    }

    void setLimit(double limit) {
        m_limit->point1->setCoords(limit, 0);
        m_limit->point2->setCoords(limit, 1);
        replot(rpQueuedReplot);
    }

protected:
    void fitAxes() override {
        Plot::fitAxes();
        yAxis->setRangeUpper(1.15 * yAxis->range().upper); // room for the legend
    }

private:
    QCPItemStraightLine* m_limit;
};

void scoreMasks(const ReviewState& state, const ModelState& model, ExportState& exports) {
    if (state.review() != nullptr && model.classifier() != nullptr) {
        exports.summarise([review = *state.review(), own = *model.classifier()](Job& job) {
            Evaluation scores;
            review.card.definition().addMasks(scores, review, own, job);
            const bool hasNone = scores.details.lines.isEmpty() && scores.details.warnings.isEmpty();
            return hasNone ? Summary{.lines = {tr("None of these images is a defect with a mask.")}}
                           : scores.details;
        });
    }
}

} // namespace

QWidget* alarmTab(ReviewState& state, ModelState& model, ExportState& exports) {
    static constexpr double stepsPerUnit = 20;
    auto* slider = named("alarmLimit", new QSlider(Qt::Horizontal));
    explain(slider, tr("Limit"),
            tr("A higher score raises an alarm. Lower it to miss fewer defects, at the cost of more false "
               "alarms."));
    slider->setPageStep(stepsPerUnit);
    auto* plot =
        named("alarmPlot",
              new AlarmPlot([slider](double limit) { slider->setValue(qRound(limit * stepsPerUnit)); }));
    QPushButton* keep =
        actionButton(named("keepLimit", new QPushButton(tr("Keep this limit"))),
                     [slider, &model] { model.setLimitShift(slider->value() / stepsPerUnit); });
    QPushButton* reset = actionButton(named("ownLimit", new QPushButton(tr("Pupil's own"))),
                                      [slider] { slider->setValue(0); });
    const auto picking = [&state](const char* name, const QString& text, int actual, int predicted) {
        return actionButton(named(name, new QPushButton(text)), [&state, actual, predicted] {
            state.setPick({.kind = Pick::Kind::Cell, .actual = actual, .predicted = predicted});
        });
    };
    QPushButton* masks = actionButton(named("scoreMasks", new QPushButton(tr("Score the masks"))),
                                      [&] { scoreMasks(state, model, exports); });
    masks->setToolTip(tr("Compares the heat maps with the folder's masks of the defects."));
    QWidget* tab = holder(
        stretching(0, column({plot, holder(row({new QLabel(tr("Limit")), slider, reset, keep})),
                              holder(row({hintLabel(tr("Show")), picking("showCaught", tr("Caught"), 1, 1),
                                          picking("showMissed", tr("Missed"), 1, 0),
                                          picking("showFalseAlarms", tr("False alarms"), 0, 1), nullptr})),
                              holder(row({masks, nullptr}))})));

    const auto showLimit = [=, &model] {
        const double limit = slider->value() / stepsPerUnit;
        plot->setLimit(limit);
        keep->setEnabled(model.classifier() != nullptr && limit != model.classifier()->card().limitShift);
        reset->setEnabled(limit != 0);
    };
    followReview(state, tab, [=, &state](const Review& review) {
        if (!review.card.definition().soughtClass()) {
            return;
        }
        plot->setScores(review);
        masks->parentWidget()->setVisible(!review.dataset.masks.isEmpty());
        const QSignalBlocker quiet(slider);
        const int limit = qRound(state.limitShift() * stepsPerUnit);
        slider->setRange(std::min(limit, qRound(plot->xAxis->range().lower * stepsPerUnit)),
                         std::max(limit, qRound(plot->xAxis->range().upper * stepsPerUnit)));
        slider->setValue(limit);
        showLimit();
    });
    QObject::connect(slider, &QSlider::valueChanged, tab, [&state, showLimit](int value) {
        state.setLimitShift(value / stepsPerUnit);
        showLimit();
    });
    return tab;
}

} // namespace pupil::ui
