<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="en">
<context>
    <name>Graft</name>
    <message numerus="yes">
        <source>%n model(s)</source>
        <translation>
            <numerusform>%n model</numerusform>
            <numerusform>%n models</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n tool(s)</source>
        <translation>
            <numerusform>%n tool</numerusform>
            <numerusform>%n tools</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%1 of %n tool(s)</source>
        <translation>
            <numerusform>%1 of %n tool</numerusform>
            <numerusform>%1 of %n tools</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n line(s)</source>
        <translation>
            <numerusform>%n line</numerusform>
            <numerusform>%n lines</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n file(s)</source>
        <translation>
            <numerusform>%n file</numerusform>
            <numerusform>%n files</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n call(s)</source>
        <translation>
            <numerusform>%n call</numerusform>
            <numerusform>%n calls</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n match(es)</source>
        <translation>
            <numerusform>%n match</numerusform>
            <numerusform>%n matches</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Show %n more lines</source>
        <translation>
            <numerusform>Show %n more line</numerusform>
            <numerusform>Show %n more lines</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n more file(s) are not listed.</source>
        <translation>
            <numerusform>%n more file is not listed.</numerusform>
            <numerusform>%n more files are not listed.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n attachment(s) will be sent with it.</source>
        <translation>
            <numerusform>%n attachment will be sent with it.</numerusform>
            <numerusform>%n attachments will be sent with it.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Also overwrite %n file(s) that you or someone else may have changed</source>
        <translation>
            <numerusform>Also overwrite %n file that you or someone else may have changed</numerusform>
            <numerusform>Also overwrite %n files that you or someone else may have changed</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Restored %n file(s).</source>
        <translation>
            <numerusform>Restored %n file.</numerusform>
            <numerusform>Restored %n files.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Skipped %n file(s).</source>
        <translation>
            <numerusform>Skipped %n file.</numerusform>
            <numerusform>Skipped %n files.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Show %n more</source>
        <translation>
            <numerusform>Show %n more</numerusform>
            <numerusform>Show %n more</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n installed</source>
        <translation>
            <numerusform>%n installed</numerusform>
            <numerusform>%n installed</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n result(s)</source>
        <translation>
            <numerusform>%n result</numerusform>
            <numerusform>%n results</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>About %Ln token(s) of the section that lists skills</source>
        <translation>
            <numerusform>About %Ln token of the section that lists skills</numerusform>
            <numerusform>About %Ln tokens of the section that lists skills</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>About %Ln token(s) in each request</source>
        <translation>
            <numerusform>About %Ln token in each request</numerusform>
            <numerusform>About %Ln tokens in each request</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>With the preset %1, tools and prompt take about %Ln token(s) of each request.</source>
        <translation>
            <numerusform>With the preset %1, tools and prompt take about %Ln token of each request.</numerusform>
            <numerusform>With the preset %1, tools and prompt take about %Ln tokens of each request.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Its %n version(s) go for good. Packages that you saved from it stay.</source>
        <translation>
            <numerusform>Its only version goes for good. Packages that you saved from it stay.</numerusform>
            <numerusform>Its %n versions go for good. Packages that you saved from it stay.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>connected, with %n tool(s)</source>
        <translation>
            <numerusform>connected, with %n tool</numerusform>
            <numerusform>connected, with %n tools</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%1 of %n model(s)</source>
        <translation>
            <numerusform>%1 of %n model</numerusform>
            <numerusform>%1 of %n models</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Import %n item(s)</source>
        <translation>
            <numerusform>Import %n item</numerusform>
            <numerusform>Import %n items</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Graft found %n thing(s) that you set up in %1.</source>
        <translation>
            <numerusform>Graft found %n thing that you set up in %1.</numerusform>
            <numerusform>Graft found %n things that you set up in %1.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n plugins</source>
        <translation>
            <numerusform>%n plugin</numerusform>
            <numerusform>%n plugins</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>… %n more line(s) (Ctrl+O)</source>
        <translation>
            <numerusform>… %n more line (Ctrl+O)</numerusform>
            <numerusform>… %n more lines (Ctrl+O)</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>A hook has kept the agent going %n time(s) and still wants more. Send a message to go on.</source>
        <translation>
            <numerusform>A hook has kept the agent going once and still wants more. Send a message to go on.</numerusform>
            <numerusform>A hook has kept the agent going %n times and still wants more. Send a message to go on.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>The plugin fell behind, and missed %n notice(s).</source>
        <translation>
            <numerusform>The plugin fell behind, and missed %n notice.</numerusform>
            <numerusform>The plugin fell behind, and missed %n notices.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n attachment(s)</source>
        <translation>
            <numerusform>%n attachment</numerusform>
            <numerusform>%n attachments</numerusform>
        </translation>
    </message>
</context>
</TS>
