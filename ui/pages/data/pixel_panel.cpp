#include "ui/pages/data/pixel_panel.h"

#include "ui/widgets/notice.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/plots/histogram_plot.h"

namespace pupil::ui {
namespace {

enum ChannelMode { AllChannels, GreyChannel, MappedChannels, ListedChannels };

ChannelMode modeOf(const QList<int>& channels) {
    if (channels.size() != 3) {
        return channels.isEmpty() ? AllChannels : ListedChannels;
    }
    return channels.count(channels.first()) == 3 ? GreyChannel : MappedChannels;
}

/// Those that can each have a range. A grey image or a colour photo has one for all.
QList<int> channelsWithRanges(const Exposure& exposure) {
    return exposure.channels.isEmpty() && exposure.ranges.isEmpty() ? QList<int>() : exposure.usedChannels();
}

} // namespace

PixelPanel::PixelPanel(DataState& state)
    : m_state(state), m_about(named("aboutPixels", hintLabel())), m_plot(new HistogramPlot),
      m_plotted(named("plottedChannel", new QComboBox)), m_range(named("intensityRange", new QLineEdit)),
      m_channelForm(new QFormLayout), m_mode(named("channelMode", new QComboBox)),
      m_list(named("channelList", new QLineEdit)),
      m_problem(named("pixelProblem", new Notice(Notice::Tone::Problem))),
      m_warnings(named("pixelWarnings", new Notice(Notice::Tone::Warning))) {
    m_plot->setFixedHeight(170);
    m_plotted->setToolTip(tr("The channel whose values and range are shown."));
    m_plotted->setAccessibleName(tr("Channel of the histogram"));
    m_plotted->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    auto* rangeForm = new QFormLayout;
    addField(rangeForm, tr("Black:white"), m_range,
             tr("The values that become black and white, in every image alike: one range, or one for each "
                "channel, as in 0:200,0:60000. Empty the box for Pupil's proposal."));
    m_rangePart =
        holder(column({heading(tr("Intensity range")), m_plotted, m_plot,
                       hintLabel(tr("Drag the edges of the band, or type them.")), holder(rangeForm)}));

    m_mode->addItems({tr("All channels"), tr("One channel, in grey"), tr("Three channels, in colour"),
                      tr("A list of channels")});
    addField(m_channelForm, tr("Use"), m_mode, tr("Channels count from 1, through all pages of a file."));
    const std::array names{"redChannel", "greenChannel", "blueChannel"};
    const QStringList titles{tr("Red"), tr("Green"), tr("Blue")};
    for (int i = 0; i < 3; ++i) {
        QSpinBox* box = m_channels.at(i) = named(names.at(i), new QSpinBox);
        box->setKeyboardTracking(false);
        addField(m_channelForm, titles[i], box, tr("The number of a page or a channel."));
        connect(box, &QSpinBox::valueChanged, this, &PixelPanel::editChannels);
    }
    addField(m_channelForm, tr("Channels"), m_list, tr("Any number of channels, such as 1-4,7."));
    QVBoxLayout* content =
        column({m_about, m_rangePart, heading(tr("Channels")), holder(m_channelForm), m_problem, m_warnings});
    content->insertSpacing(0, 8);
    setLayout(column({scrolling(content)}));

    connect(m_range, &QLineEdit::editingFinished, this, [this] { setRange(m_range->text()); });
    connect(m_plot, &HistogramPlot::rangeDragged, this, &PixelPanel::dragRange);
    connect(m_plotted, &QComboBox::activated, this, &PixelPanel::showHistogram);
    connect(m_list, &QLineEdit::editingFinished, this, &PixelPanel::listChannels);
    connect(m_mode, &QComboBox::activated, this, &PixelPanel::editChannels);
    connect(&state, &DataState::datasetChanged, this, &PixelPanel::refresh);
    connect(&state.scanner(), &JobRunner::stateChanged, this, &PixelPanel::refresh);
    connect(&m_counter, &JobRunner::failed, m_problem, &Notice::say);
}

void PixelPanel::showEvent(QShowEvent* /*event*/) {
    refresh();
}

void PixelPanel::setRange(const QString& text) try {
    DatasetRules rules = m_state.rules();
    const QList<IntensityRange> ranges =
        text.trimmed().isEmpty() ? QList<IntensityRange>() : parseRanges(text);
    rules.exposure.setRanges(ranges);
    m_problem->say({});
    m_state.setRules(rules);
} catch (const Error& error) {
    m_problem->say(error.message());
}

void PixelPanel::dragRange(IntensityRange range) {
    Exposure exposure = m_state.dataset().exposure;
    QList<IntensityRange> ranges = exposure.ranges;
    ranges.resize(std::max(1, m_plotted->count()), exposure.range.value_or(IntensityRange{
                                                       .high = pixelFactsOf(m_state.dataset()).widest.full}));
    ranges[std::max(0, m_plotted->currentIndex())] = range;
    exposure.setRanges(ranges);
    setRange(rangesText(exposure));
}

void PixelPanel::editChannels() {
    const ChannelMode before = modeOf(m_state.rules().exposure.channels);
    const int count = m_channels[0]->maximum();
    const int first = m_channels[0]->value() - 1;
    QList<int> channels;
    if (m_mode->currentIndex() == ListedChannels) {
        m_channelForm->setRowVisible(m_list, true);
        m_list->setFocus();
        return;
    }
    if (m_mode->currentIndex() != MappedChannels) {
        channels = QList<int>(m_mode->currentIndex() == GreyChannel ? 3 : 0, std::max(0, first));
    } else if (before == MappedChannels) {
        channels = {first, m_channels[1]->value() - 1, m_channels[2]->value() - 1};
        channels[0] = std::ranges::max(channels) < 0 ? 0 : first;
    } else {
        channels = {0, count > 1 ? 1 : darkChannel, count > 2 ? 2 : darkChannel};
    }
    setChannels(channels);
}

void PixelPanel::listChannels() try {
    setChannels(m_list->text().trimmed().isEmpty() ? QList<int>() : parseChannels(m_list->text()));
} catch (const Error& error) {
    m_problem->say(error.message());
}

void PixelPanel::setChannels(const QList<int>& channels) {
    DatasetRules rules = m_state.rules();
    if (std::exchange(rules.exposure.channels, channels) != channels && !rules.exposure.ranges.isEmpty()) {
        rules.exposure.setRanges({}); // they were those of other channels
    }
    m_problem->say({});
    m_state.setRules(rules);
    showChannels(m_channels[0]->maximum());
}

void PixelPanel::showChannels(int count) {
    const QList<int>& channels = m_state.rules().exposure.channels;
    const ChannelMode mode = modeOf(channels);
    const bool isMapped = mode == MappedChannels;
    m_mode->setCurrentIndex(mode);
    for (int i = 0; QSpinBox* box : m_channels) {
        const QSignalBlocker quiet(box);
        box->setRange(isMapped ? 0 : 1, std::max(count, channels.value(i) + 1));
        box->setSpecialValueText(isMapped ? tr("Dark") : QString());
        box->setValue(channels.value(i) + 1);
        m_channelForm->setRowVisible(box, isMapped || (i == 0 && mode == GreyChannel));
        ++i;
    }
    qobject_cast<QLabel*>(m_channelForm->labelForField(m_channels[0]))
        ->setText(isMapped ? tr("Red") : tr("Channel"));
    const QSignalBlocker quiet(m_list); // hiding it takes its focus
    m_list->setText(channelsText(channels));
    m_channelForm->setRowVisible(m_list, mode == ListedChannels);
}

void PixelPanel::showHistogram() {
    Dataset dataset = m_state.dataset();
    const PixelFacts facts = pixelFactsOf(dataset);
    const IntensityRange whole{.high = std::exp2(facts.bits) - 1};
    m_plot->setRange(
        dataset.exposure.ranges.value(m_plotted->currentIndex(), dataset.exposure.range.value_or(whole)));
    if (m_plotted->count() > 0) {
        dataset.exposure.channels = QList<int>(3, m_plotted->currentData().toInt());
    }
    const QString subject = fill("%1 %2 %3 %4", dataset.root, facts.deep, int{dataset.exposure.scalesBytes},
                                 channelsText(dataset.exposure.channels));
    if (!m_state.scanner().isRunning() && std::exchange(m_counted, subject) != subject) {
        m_counter.start([dataset](Job& job) { return histogramOf(dataset, job); },
                        [this](const Histogram& histogram) { m_plot->setHistogram(histogram); });
    }
}

void PixelPanel::refresh() {
    if (!isVisible()) {
        return;
    }
    const Dataset& dataset = m_state.dataset();
    const PixelFacts facts = pixelFactsOf(dataset);
    const QString chosen = rangesText(m_state.rules().exposure);
    m_about->setText(pixelsText(dataset));
    m_rangePart->setVisible(facts.deep > 0 || dataset.exposure.scalesBytes || !chosen.isEmpty());
    m_range->setText(chosen);
    m_range->setPlaceholderText(dataset.exposure.range && chosen.isEmpty()
                                    ? fill(tr("Auto (%1)"), rangesText(dataset.exposure))
                                    : tr("Auto"));
    const QVariant plotted = m_plotted->currentData();
    m_plotted->clear();
    for (const int channel : channelsWithRanges(dataset.exposure)) {
        m_plotted->addItem(fill(tr("Channel %1"), channelTitle(facts.widest, channel)), channel);
    }
    m_plotted->setCurrentIndex(std::max(0, m_plotted->findData(plotted)));
    m_plotted->setVisible(m_plotted->count() > 1);
    showHistogram();
    showChannels(facts.widest.channels);
    m_warnings->say(pixelWarnings(dataset).join("\n\n"));
}

} // namespace pupil::ui
