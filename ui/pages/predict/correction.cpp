#include "ui/pages/predict/correction.h"

#include "core/dataset/readiness.h"
#include "ui/widgets/parts.h"

#include <QInputDialog>

namespace pupil::ui {

Correction::Correction(DataState& state, ModelState& model, TrainingState& training)
    : m_data(state), m_model(model),
      m_retrain(named("retrainOnCorrections", new QPushButton(tr("Train again with it")))) {
    constexpr int offeredClasses = 4;
    QVBoxLayout* layout = column({hintLabel(tr("Wrong? Click what it is, and it joins your data."))});
    layout->setSpacing(4);
    for (int i = 0; i < offeredClasses; ++i) {
        m_buttons << actionButton(named("correction", new QPushButton), [this, i] { add(m_offered.at(i)); });
        m_buttons.last()->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        layout->addWidget(m_buttons.last());
    }
    layout->addWidget(actionButton(new QPushButton(tr("Another class…")), [this] { askForClass(); }));
    layout->addWidget(m_retrain);
    setLayout(layout);
    m_retrain->hide();
    hide();
    connect(m_retrain, &QPushButton::clicked, &training, &TrainingState::train);
    connect(&training, &TrainingState::trainingBegan, m_retrain, &QWidget::hide);
    connect(&training, &TrainingState::cleared, m_retrain, &QWidget::hide);
    connect(&state, &DataState::datasetChanged, this, &Correction::refresh);
}

void Correction::setImage(const DataState::Addition& image, const Prediction& answer) {
    m_image = image;
    m_answer = answer;
    // A video's answers change all the time, and the buttons must not move under the pointer.
    if (image.image.isNull() || !underMouse()) {
        refresh();
    }
}

void Correction::refresh() {
    const Dataset& dataset = m_data.dataset();
    const Classifier* model = m_model.classifier();
    const bool suits = model != nullptr && model->card().givesOneClass() && dataset.total() > 0 &&
                       !dataset.isNumeric && !dataset.multiLabel && dataset.classes.size() <= classLimit;
    setVisible(suits && !m_answer.probabilities.isEmpty());
    if (isHidden()) {
        return;
    }
    m_offered = dataset.classNames();
    if (m_offered.size() > m_buttons.size()) {
        QHash<QString, double> chances;
        for (qsizetype label = 0; const QString& name : model->card().classes) {
            chances[name] = m_answer.probabilities.value(label++);
        }
        std::ranges::stable_sort(m_offered, std::greater(),
                                 [&](const QString& name) { return chances.value(name); });
    }
    for (qsizetype i = 0; QPushButton* button : std::as_const(m_buttons)) {
        button->setText(menuText(m_offered.value(i)));
        button->setVisible(i++ < m_offered.size());
    }
}

void Correction::add(const QString& className) {
    DataState::Addition addition = m_image;
    addition.className = className;
    addition.isLesson = true;
    m_data.add(addition);
    m_retrain->show();
}

void Correction::askForClass() {
    auto* dialog = new QInputDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Correct the answer"));
    dialog->setLabelText(tr("Its class, old or new:"));
    dialog->setComboBoxItems(m_data.dataset().classNames());
    dialog->setComboBoxEditable(true);
    connect(dialog, &QInputDialog::textValueSelected, this, [this, image = m_image](const QString& name) {
        if (!name.trimmed().isEmpty()) {
            m_image = image; // a video has gone on meanwhile
            add(name.trimmed());
        }
    });
    dialog->open();
}

} // namespace pupil::ui
