#include "ui/pages/predict/threshold_slider.h"

#include "core/vision/dense/object_model.h"
#include "ui/widgets/parts.h"

namespace pupil::ui {

ThresholdSlider::ThresholdSlider(const char* name, ModelState& model)
    : m_slider(named(name, new QSlider(Qt::Horizontal))) {
    const auto titleText = [this] { return fill(tr("Threshold: %1"), QString::number(threshold(), 'f', 2)); };
    m_slider->setRange(qRound(100 * lowest), 99);
    explain(
        m_slider, tr("Threshold"),
        tr("The score from which an object counts. Lower finds more, and more that are false. It is saved in "
           "the model."));
    QLabel* title = heading(titleText(), 1);
    setLayout(column({title, m_slider}));
    layout()->setSpacing(2);
    connect(m_slider, &QSlider::valueChanged, this, [this, title, titleText] {
        title->setText(titleText());
        Q_EMIT moved();
    });
    m_resting.setSingleShot(true);
    m_resting.setInterval(400);
    connect(m_slider, &QSlider::actionTriggered, &m_resting, qOverload<>(&QTimer::start));
    connect(&m_resting, &QTimer::timeout, this, [this, &model] {
        if (m_slider->isSliderDown()) {
            m_resting.start();
        } else if (const auto* detector = model.as<ObjectModel>()) {
            model.replace(detector->atThreshold(threshold()));
        }
    });
    const auto follow = [this, &model, shown = std::make_shared<std::shared_ptr<const ObjectModel>>()] {
        const auto* detector = model.as<ObjectModel>();
        if (detector == nullptr || !*shown || !detector->hasWeightsOf(**shown)) {
            m_resting.stop(); // that move was meant for another model
        }
        *shown = std::dynamic_pointer_cast<const ObjectModel>(model.current());
        for (QWidget* part : findChildren<QWidget*>()) {
            part->setHidden(detector != nullptr && !detector->countsObjects());
        }
        if (detector != nullptr && !m_resting.isActive()) {
            m_slider->setValue(qRound(100 * detector->description().threshold));
        }
    };
    connect(&model, &ModelState::modelChanged, this, follow);
    follow();
}

} // namespace pupil::ui
