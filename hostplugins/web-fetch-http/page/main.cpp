#include "markdown.h"
#include "seal/seal.h"

#include <QFile>

// graft-page URL: reads HTML in UTF-8 from standard input, and prints it as Markdown. It is a program of its
// own because no parser's time and memory are bounded on every page.
int main(int argc, char **argv)
{
    QFile input;
    if (argc != 2 || !input.open(stdin, QIODevice::ReadOnly)) {
        std::puts("usage: graft-page URL < HTML");
        return 2;
    }
    const QByteArray html = input.readAll();
    graft::sealProcess();
    GumboOptions options = kGumboDefaultOptions;
    // Each recorded error holds a copy of the stack of open elements.
    options.max_errors = 0;
    // The tree is left to the end of the process, since freeing it recurses as deep as it nests.
    const GumboOutput *page = gumbo_parse_with_options(&options, html.constData(), size_t(html.size()));
    const QByteArray markdown = graft::markdownOf(*page->root, QUrl(argv[1])).toUtf8();
    std::fwrite(markdown.constData(), 1, size_t(markdown.size()), stdout);
}
