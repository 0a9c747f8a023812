<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
<context>
    <name>Graft</name>
    <message>
        <source>cannot start %1</source>
        <translation>无法启动 %1</translation>
    </message>
    <message>
        <source>the host does not answer</source>
        <translation>宿主没有响应</translation>
    </message>
    <message>
        <source>it ended</source>
        <translation>宿主已退出</translation>
    </message>
    <message>
        <source>its host did not start: %1</source>
        <translation>其宿主未能启动：%1</translation>
    </message>
    <message>
        <source>Graft cannot reach its host: %1. It keeps trying, and holds what you send. To find the cause, read %2, or start Graft with --safe-mode.</source>
        <translation>Graft 无法连接宿主：%1。它会继续重试，并保留你发送的内容。要查找原因，请查看 %2，或用 --safe-mode 启动 Graft。</translation>
    </message>
    <message>
        <source>it ended as it started</source>
        <translation>宿主刚启动就退出了</translation>
    </message>
    <message>
        <source>it did not open its socket</source>
        <translation>宿主没有打开套接字</translation>
    </message>
    <message>
        <source>%1 cannot be run</source>
        <translation>无法运行 %1</translation>
    </message>
    <message>
        <source>…and %1 more.</source>
        <translation>……另有 %1 项。</translation>
    </message>
    <message>
        <source>Reload the window</source>
        <translation>重新加载窗口</translation>
    </message>
    <message>
        <source>System</source>
        <translation>跟随系统</translation>
    </message>
    <message>
        <source>Language</source>
        <translation>语言</translation>
    </message>
    <message>
        <source>Language of the interface</source>
        <translation>界面语言</translation>
    </message>
    <message>
        <source>The agent answers in the language that you write in.</source>
        <translation>你用什么语言提问，智能体就用什么语言回答。</translation>
    </message>
    <message>
        <source>There is no setting called %1.</source>
        <translation>没有名为 %1 的设置。</translation>
    </message>
    <message>
        <source>Your choices will not be remembered: %1</source>
        <translation>你的选择将无法保存：%1</translation>
    </message>
    <message>
        <source>Deny with a message</source>
        <translation>拒绝并留言</translation>
    </message>
    <message>
        <source>What is asked</source>
        <translation>请求的内容</translation>
    </message>
    <message>
        <source>Rule for this session, or always in this workspace: %1</source>
        <translation>用于本次会话或此工作区的规则：%1</translation>
    </message>
    <message>
        <source>Tell the agent what to do instead; Enter denies</source>
        <translation>告诉智能体该怎么做；按 Enter 拒绝</translation>
    </message>
    <message>
        <source>Message with the denial</source>
        <translation>拒绝时的留言</translation>
    </message>
    <message>
        <source>Deny</source>
        <translation>拒绝</translation>
    </message>
    <message>
        <source>This session</source>
        <translation>本次会话</translation>
    </message>
    <message>
        <source>Always</source>
        <translation>始终允许</translation>
    </message>
    <message>
        <source>Allow once</source>
        <translation>允许一次</translation>
    </message>
    <message>
        <source>No changes yet</source>
        <translation>暂无更改</translation>
    </message>
    <message>
        <source>Back to the chat</source>
        <translation>返回对话</translation>
    </message>
    <message>
        <source>Created</source>
        <translation>已创建</translation>
    </message>
    <message>
        <source>Edited</source>
        <translation>已编辑</translation>
    </message>
    <message>
        <source>Changes</source>
        <translation>更改</translation>
    </message>
    <message>
        <source>Message</source>
        <translation>消息</translation>
    </message>
    <message>
        <source>Stop the turn (Esc)</source>
        <translation>停止本轮（Esc）</translation>
    </message>
    <message>
        <source>Send</source>
        <translation>发送</translation>
    </message>
    <message>
        <source>Send (Enter)</source>
        <translation>发送（Enter）</translation>
    </message>
    <message>
        <source>Steer the agent</source>
        <translation>引导智能体</translation>
    </message>
    <message>
        <source>Send a message</source>
        <translation>发送消息</translation>
    </message>
    <message>
        <source>Stop</source>
        <translation>停止</translation>
    </message>
    <message>
        <source>Views</source>
        <translation>视图</translation>
    </message>
    <message>
        <source>Open folder</source>
        <translation>打开文件夹</translation>
    </message>
    <message>
        <source>Waiting</source>
        <translation>等待中</translation>
    </message>
    <message>
        <source>Loading</source>
        <translation>加载中</translation>
    </message>
    <message>
        <source>Active</source>
        <translation>运行中</translation>
    </message>
    <message>
        <source>Unloading</source>
        <translation>卸载中</translation>
    </message>
    <message>
        <source>Failed</source>
        <translation>失败</translation>
    </message>
    <message>
        <source>Disabled</source>
        <translation>已停用</translation>
    </message>
    <message>
        <source>Filter rows</source>
        <translation>筛选条目</translation>
    </message>
    <message>
        <source>Filter by row, state, service, tool or layer</source>
        <translation>按条目、状态、服务、工具或配置层筛选</translation>
    </message>
    <message>
        <source>Host</source>
        <translation>宿主</translation>
    </message>
    <message>
        <source>Window</source>
        <translation>窗口</translation>
    </message>
    <message>
        <source>No row matches.</source>
        <translation>没有匹配的条目。</translation>
    </message>
    <message>
        <source>Plugin</source>
        <translation>插件</translation>
    </message>
    <message>
        <source>Waits for</source>
        <translation>等待</translation>
    </message>
    <message>
        <source>Provides</source>
        <translation>提供</translation>
    </message>
    <message>
        <source>Registered</source>
        <translation>已注册</translation>
    </message>
    <message>
        <source>Layers</source>
        <translation>配置层</translation>
    </message>
    <message>
        <source>Rows</source>
        <translation>条目</translation>
    </message>
    <message>
        <source>Inspector</source>
        <translation>检查器</translation>
    </message>
    <message>
        <source>Side panel</source>
        <translation>侧面板</translation>
    </message>
    <message>
        <source>Quit</source>
        <translation>退出</translation>
    </message>
    <message>
        <source>Default</source>
        <translation>默认</translation>
    </message>
    <message>
        <source>Effort</source>
        <translation>推理强度</translation>
    </message>
    <message>
        <source>No model</source>
        <translation>没有模型</translation>
    </message>
    <message>
        <source>Model</source>
        <translation>模型</translation>
    </message>
    <message>
        <source>Model: %1</source>
        <translation>模型：%1</translation>
    </message>
    <message>
        <source>Welcome to Graft</source>
        <translation>欢迎使用 Graft</translation>
    </message>
    <message>
        <source>Graft needs a model to work with. You can add more later, in Settings.</source>
        <translation>Graft 需要一个模型才能工作。以后可以在设置中添加更多。</translation>
    </message>
    <message>
        <source>Read only</source>
        <translation>只读</translation>
    </message>
    <message>
        <source>asks before any change</source>
        <translation>任何更改都先询问</translation>
    </message>
    <message>
        <source>Workspace write</source>
        <translation>工作区可写</translation>
    </message>
    <message>
        <source>asks to go beyond this folder</source>
        <translation>超出此文件夹时先询问</translation>
    </message>
    <message>
        <source>Full access</source>
        <translation>完全访问</translation>
    </message>
    <message>
        <source>no sandbox, never asks</source>
        <translation>没有沙箱，从不询问</translation>
    </message>
    <message>
        <source>%1: %2</source>
        <translation>%1：%2</translation>
    </message>
    <message>
        <source>Permission: %1</source>
        <translation>权限：%1</translation>
    </message>
    <message>
        <source>Plan text</source>
        <translation>计划内容</translation>
    </message>
    <message>
        <source>Plan</source>
        <translation>计划</translation>
    </message>
    <message>
        <source>Keep planning</source>
        <translation>继续规划</translation>
    </message>
    <message>
        <source>Approve</source>
        <translation>批准</translation>
    </message>
    <message>
        <source>What should change</source>
        <translation>需要修改之处</translation>
    </message>
    <message>
        <source>Say what should change (Alt+M)</source>
        <translation>说明需要修改之处（Alt+M）</translation>
    </message>
    <message>
        <source>Approving ends plan mode, and the agent may change files again.</source>
        <translation>批准后将退出计划模式，智能体可以再次修改文件。</translation>
    </message>
    <message>
        <source>Read</source>
        <translation>读取</translation>
    </message>
    <message>
        <source>Read the plan</source>
        <translation>查看计划</translation>
    </message>
    <message>
        <source>approved</source>
        <translation>已批准</translation>
    </message>
    <message>
        <source>not approved</source>
        <translation>未批准</translation>
    </message>
    <message>
        <source>Plan first: nothing is changed until you approve (%1)</source>
        <translation>先做计划：你批准之前不会有任何更改（%1）</translation>
    </message>
    <message>
        <source>Plan mode</source>
        <translation>计划模式</translation>
    </message>
    <message>
        <source>Profile</source>
        <translation>配置方案</translation>
    </message>
    <message>
        <source>Switch profile</source>
        <translation>切换配置方案</translation>
    </message>
    <message>
        <source>New profile…</source>
        <translation>新建配置方案…</translation>
    </message>
    <message>
        <source>Manage profiles…</source>
        <translation>管理配置方案…</translation>
    </message>
    <message>
        <source>Switching…</source>
        <translation>正在切换…</translation>
    </message>
    <message>
        <source>In use</source>
        <translation>使用中</translation>
    </message>
    <message>
        <source>Switch</source>
        <translation>切换</translation>
    </message>
    <message>
        <source>Switch to %1</source>
        <translation>切换到 %1</translation>
    </message>
    <message>
        <source>Copy</source>
        <translation>复制</translation>
    </message>
    <message>
        <source>Copy %1</source>
        <translation>复制 %1</translation>
    </message>
    <message>
        <source>Rename</source>
        <translation>重命名</translation>
    </message>
    <message>
        <source>Rename %1</source>
        <translation>重命名 %1</translation>
    </message>
    <message>
        <source>Remove</source>
        <translation>移除</translation>
    </message>
    <message>
        <source>Remove %1</source>
        <translation>移除 %1</translation>
    </message>
    <message>
        <source>Profiles</source>
        <translation>配置方案</translation>
    </message>
    <message>
        <source>Each profile has its own plugins and settings, and all share your sessions. To rename or remove the one in use, switch to another first.</source>
        <translation>每个配置方案有各自的插件和设置，会话则是共用的。要重命名或移除正在使用的方案，请先切换到另一个。</translation>
    </message>
    <message>
        <source>This turn goes on in the profile “%1”. Switch back to steer, answer or stop it.</source>
        <translation>本轮仍在配置方案“%1”中进行。切换回去即可引导、回答或停止它。</translation>
    </message>
    <message>
        <source>Graft stays in the profile “%1”, because “%2” cannot start: %3</source>
        <translation>“%2”无法启动，Graft 将继续使用配置方案“%1”：%3</translation>
    </message>
    <message>
        <source>New profile</source>
        <translation>新建配置方案</translation>
    </message>
    <message>
        <source>It starts with no installed plugins.</source>
        <translation>新方案中没有安装任何插件。</translation>
    </message>
    <message>
        <source>Create</source>
        <translation>创建</translation>
    </message>
    <message>
        <source>Copy “%1”</source>
        <translation>复制“%1”</translation>
    </message>
    <message>
        <source>The copy has the same plugins, grants and settings.</source>
        <translation>副本带有相同的插件、授权和设置。</translation>
    </message>
    <message>
        <source>Rename “%1”</source>
        <translation>重命名“%1”</translation>
    </message>
    <message>
        <source>Remove “%1”?</source>
        <translation>移除“%1”？</translation>
    </message>
    <message>
        <source>Its plugins, their data and its settings are deleted for good. Your sessions stay.</source>
        <translation>其插件、插件数据和设置将被永久删除。你的会话会保留。</translation>
    </message>
    <message>
        <source>Provider</source>
        <translation>提供商</translation>
    </message>
    <message>
        <source>Server address</source>
        <translation>服务器地址</translation>
    </message>
    <message>
        <source>Its address, such as https://example.com/v1</source>
        <translation>服务器地址，例如 https://example.com/v1</translation>
    </message>
    <message>
        <source>The server&apos;s protocol</source>
        <translation>服务器的协议</translation>
    </message>
    <message>
        <source>API key</source>
        <translation>API 密钥</translation>
    </message>
    <message>
        <source>Use an API key</source>
        <translation>使用 API 密钥</translation>
    </message>
    <message>
        <source>It is checked with the provider, and kept on this machine.</source>
        <translation>密钥经提供商验证后保存在本机。</translation>
    </message>
    <message>
        <source>Another server</source>
        <translation>其他服务器</translation>
    </message>
    <message>
        <source>API key, if it needs one</source>
        <translation>API 密钥（如果需要）</translation>
    </message>
    <message>
        <source>Enter the server&apos;s address, beginning with https:// or http://.</source>
        <translation>请输入以 https:// 或 http:// 开头的服务器地址。</translation>
    </message>
    <message>
        <source>Paste a key first.</source>
        <translation>请先粘贴密钥。</translation>
    </message>
    <message>
        <source>Checking…</source>
        <translation>正在检查…</translation>
    </message>
    <message>
        <source>%1 is ready.</source>
        <translation>%1 已就绪。</translation>
    </message>
    <message>
        <source>Save</source>
        <translation>保存</translation>
    </message>
    <message>
        <source>Add it without checking</source>
        <translation>不检查，直接添加</translation>
    </message>
    <message>
        <source>Use a model on this machine</source>
        <translation>使用本机上的模型</translation>
    </message>
    <message>
        <source>Look again</source>
        <translation>重新查找</translation>
    </message>
    <message>
        <source>Looking for Ollama and llama.cpp…</source>
        <translation>正在查找 Ollama 和 llama.cpp…</translation>
    </message>
    <message>
        <source>No Ollama or llama.cpp server is running. Start one, then look again.</source>
        <translation>没有正在运行的 Ollama 或 llama.cpp 服务器。请启动一个，再重新查找。</translation>
    </message>
    <message>
        <source>is running, and has no model yet</source>
        <translation>正在运行，但还没有模型</translation>
    </message>
    <message>
        <source>Download a model</source>
        <translation>下载模型</translation>
    </message>
    <message>
        <source>Use %1</source>
        <translation>使用 %1</translation>
    </message>
    <message>
        <source>Starting the download…</source>
        <translation>正在开始下载…</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>The model is ready.</source>
        <translation>模型已就绪。</translation>
    </message>
    <message>
        <source>Downloading %1: %2 of %3</source>
        <translation>正在下载 %1：%2 / %3</translation>
    </message>
    <message>
        <source>Queued messages</source>
        <translation>排队中的消息</translation>
    </message>
    <message>
        <source>Edit</source>
        <translation>编辑</translation>
    </message>
    <message>
        <source>Take this message back to the composer</source>
        <translation>将这条消息取回输入框</translation>
    </message>
    <message>
        <source>Next step</source>
        <translation>下一步</translation>
    </message>
    <message>
        <source>Next turn</source>
        <translation>下一轮</translation>
    </message>
    <message>
        <source>Safe mode: only the plugins that ship with Graft run, and all of them do. Disable or remove what is at fault under Plugins, and then start Graft again.</source>
        <translation>安全模式：只运行 Graft 自带的插件，且全部启用。请在“插件”中停用或移除有问题的插件，然后重新启动 Graft。</translation>
    </message>
    <message>
        <source>Forget my settings</source>
        <translation>清除我的设置</translation>
    </message>
    <message>
        <source>Save model</source>
        <translation>保存模型</translation>
    </message>
    <message>
        <source>Default model</source>
        <translation>默认模型</translation>
    </message>
    <message>
        <source>Default effort</source>
        <translation>默认推理强度</translation>
    </message>
    <message>
        <source>New sessions start with it.</source>
        <translation>新会话会使用此模型。</translation>
    </message>
    <message>
        <source>Providers</source>
        <translation>提供商</translation>
    </message>
    <message>
        <source>Usual effort</source>
        <translation>常规强度</translation>
    </message>
    <message>
        <source>None is set up yet. Add one below.</source>
        <translation>还没有设置任何提供商。请在下方添加。</translation>
    </message>
    <message>
        <source>Loading…</source>
        <translation>加载中…</translation>
    </message>
    <message>
        <source>Models</source>
        <translation>模型</translation>
    </message>
    <message>
        <source>Set up models and providers</source>
        <translation>设置模型和提供商</translation>
    </message>
    <message>
        <source>key from the environment</source>
        <translation>密钥来自环境变量</translation>
    </message>
    <message>
        <source>key saved</source>
        <translation>密钥已保存</translation>
    </message>
    <message>
        <source>no key needed</source>
        <translation>无需密钥</translation>
    </message>
    <message>
        <source>needs a key</source>
        <translation>缺少密钥</translation>
    </message>
    <message>
        <source>Filter</source>
        <translation>筛选</translation>
    </message>
    <message numerus="yes">
        <source>%n model(s)</source>
        <translation>
            <numerusform>%n 个模型</numerusform>
        </translation>
    </message>
    <message>
        <source>Models of %1</source>
        <translation>%1 的模型</translation>
    </message>
    <message>
        <source>Test %1</source>
        <translation>测试 %1</translation>
    </message>
    <message>
        <source>Sends one short prompt</source>
        <translation>发送一条简短的提示词</translation>
    </message>
    <message>
        <source>Filter the models of %1</source>
        <translation>筛选 %1 的模型</translation>
    </message>
    <message>
        <source>Edit %1</source>
        <translation>编辑 %1</translation>
    </message>
    <message>
        <source>%1 tokens</source>
        <translation>%1 token</translation>
    </message>
    <message>
        <source>It has no model yet. Fetch its list, or add one.</source>
        <translation>还没有模型。请获取模型列表，或手动添加。</translation>
    </message>
    <message>
        <source>No model matches.</source>
        <translation>没有匹配的模型。</translation>
    </message>
    <message>
        <source>%1 more match. Filter to find them.</source>
        <translation>另有 %1 个匹配项，请通过筛选查找。</translation>
    </message>
    <message>
        <source>Asking %1…</source>
        <translation>正在请求 %1…</translation>
    </message>
    <message>
        <source>%1 answered in %2.</source>
        <translation>%1 已回复，用时 %2。</translation>
    </message>
    <message>
        <source>The list is up to date.</source>
        <translation>列表已更新。</translation>
    </message>
    <message>
        <source>Remove %1?</source>
        <translation>移除 %1？</translation>
    </message>
    <message>
        <source>Its key and your settings for its models are forgotten. Your sessions stay.</source>
        <translation>其密钥以及你对其模型的设置将被清除。你的会话会保留。</translation>
    </message>
    <message>
        <source>Remove provider</source>
        <translation>移除提供商</translation>
    </message>
    <message>
        <source>Add a model</source>
        <translation>添加模型</translation>
    </message>
    <message>
        <source>Its id, exactly as the provider spells it.</source>
        <translation>模型 ID，须与提供商的写法完全一致。</translation>
    </message>
    <message>
        <source>Continue</source>
        <translation>继续</translation>
    </message>
    <message>
        <source>Test</source>
        <translation>测试</translation>
    </message>
    <message>
        <source>Fetch the list</source>
        <translation>获取列表</translation>
    </message>
    <message>
        <source>No sandbox</source>
        <translation>没有沙箱</translation>
    </message>
    <message>
        <source>The shell of this profile runs commands unconfined.</source>
        <translation>此配置方案的 shell 会不受限制地运行命令。</translation>
    </message>
    <message>
        <source>A command has no network and cannot read your credentials, unless you allow it.</source>
        <translation>未经你允许，命令无法联网，也无法读取你的凭据。</translation>
    </message>
    <message>
        <source>Commands are confined. For the full sandbox, install bubblewrap; &quot;graft doctor&quot; says more.</source>
        <translation>命令已受限制。要使用完整的沙箱，请安装 bubblewrap；详情见“graft doctor”。</translation>
    </message>
    <message>
        <source>Every command needs your approval. Install bubblewrap; &quot;graft doctor&quot; says more.</source>
        <translation>每条命令都需要你批准。请安装 bubblewrap；详情见“graft doctor”。</translation>
    </message>
    <message>
        <source>New rule</source>
        <translation>新规则</translation>
    </message>
    <message>
        <source>Add rule</source>
        <translation>添加规则</translation>
    </message>
    <message>
        <source>Sandbox</source>
        <translation>沙箱</translation>
    </message>
    <message>
        <source>Remembered rules</source>
        <translation>已记住的规则</translation>
    </message>
    <message>
        <source>What the agent may do in a folder without asking you.</source>
        <translation>智能体在某个文件夹中无需询问即可执行的操作。</translation>
    </message>
    <message>
        <source>Trusted folders</source>
        <translation>受信任的文件夹</translation>
    </message>
    <message>
        <source>A new rule is for %1. It begins with network, unconfined, read, write or tool.</source>
        <translation>新规则适用于 %1，须以 network、unconfined、read、write 或 tool 开头。</translation>
    </message>
    <message>
        <source>In force</source>
        <translation>已生效</translation>
    </message>
    <message>
        <source>Not in force</source>
        <translation>未生效</translation>
    </message>
    <message>
        <source>None yet. A rule is saved when you allow something always.</source>
        <translation>暂无规则。选择“始终允许”时会保存一条规则。</translation>
    </message>
    <message>
        <source>None yet. Graft asks when a folder has something that needs your trust.</source>
        <translation>暂无。文件夹中有需要你信任的内容时，Graft 会询问你。</translation>
    </message>
    <message>
        <source>Revoke</source>
        <translation>撤销</translation>
    </message>
    <message>
        <source>Stop trusting %1</source>
        <translation>不再信任 %1</translation>
    </message>
    <message>
        <source>Permissions</source>
        <translation>权限</translation>
    </message>
    <message>
        <source>Review rules and trusted folders</source>
        <translation>查看规则和受信任的文件夹</translation>
    </message>
    <message>
        <source>Skills</source>
        <translation>技能</translation>
    </message>
    <message>
        <source>Instructions that the agent reads when a task calls for them. These are the ones that it has in the open folder.</source>
        <translation>智能体在任务需要时会阅读的说明。以下是它在当前文件夹中可用的技能。</translation>
    </message>
    <message>
        <source>There is none yet. A skill is a folder with a SKILL.md, in .agents/skills of a project or of your home.</source>
        <translation>暂无技能。技能是一个含有 SKILL.md 的文件夹，放在项目或主目录的 .agents/skills 下。</translation>
    </message>
    <message>
        <source>Skipped</source>
        <translation>已跳过</translation>
    </message>
    <message>
        <source>View</source>
        <translation>查看</translation>
    </message>
    <message>
        <source>View %1</source>
        <translation>查看 %1</translation>
    </message>
    <message>
        <source>Manage skills</source>
        <translation>管理技能</translation>
    </message>
    <message>
        <source>Settings sections</source>
        <translation>设置分类</translation>
    </message>
    <message>
        <source>Close settings</source>
        <translation>关闭设置</translation>
    </message>
    <message>
        <source>Close settings (Esc)</source>
        <translation>关闭设置（Esc）</translation>
    </message>
    <message>
        <source>Settings</source>
        <translation>设置</translation>
    </message>
    <message>
        <source>No plugin has settings here.</source>
        <translation>没有插件在此提供设置。</translation>
    </message>
    <message>
        <source>General</source>
        <translation>通用</translation>
    </message>
    <message>
        <source>Appearance</source>
        <translation>外观</translation>
    </message>
    <message>
        <source>Light</source>
        <translation>浅色</translation>
    </message>
    <message>
        <source>Dark</source>
        <translation>深色</translation>
    </message>
    <message>
        <source>Colours</source>
        <translation>颜色</translation>
    </message>
    <message>
        <source>Theme</source>
        <translation>主题</translation>
    </message>
    <message>
        <source>System follows your desktop&apos;s light or dark setting.</source>
        <translation>“跟随系统”会采用桌面的浅色或深色设置。</translation>
    </message>
    <message>
        <source>Switch between light and dark</source>
        <translation>切换浅色和深色</translation>
    </message>
    <message>
        <source>%1 of %2 done</source>
        <translation>已完成 %1 / %2</translation>
    </message>
    <message>
        <source>Done: %1</source>
        <translation>已完成：%1</translation>
    </message>
    <message>
        <source>In progress: %1</source>
        <translation>进行中：%1</translation>
    </message>
    <message>
        <source>To do: %1</source>
        <translation>待办：%1</translation>
    </message>
    <message>
        <source>Plan steps</source>
        <translation>计划步骤</translation>
    </message>
    <message>
        <source>not changed</source>
        <translation>未更改</translation>
    </message>
    <message>
        <source>Ran</source>
        <translation>已运行</translation>
    </message>
    <message>
        <source>Run</source>
        <translation>运行</translation>
    </message>
    <message>
        <source>timed out</source>
        <translation>已超时</translation>
    </message>
    <message>
        <source>exit %1</source>
        <translation>退出码 %1</translation>
    </message>
    <message>
        <source>Write</source>
        <translation>写入</translation>
    </message>
    <message>
        <source>Listed</source>
        <translation>已列出</translation>
    </message>
    <message>
        <source>Searched</source>
        <translation>已搜索</translation>
    </message>
    <message>
        <source>1 file</source>
        <translation>1 个文件</translation>
    </message>
    <message>
        <source>%1 files</source>
        <translation>%1 个文件</translation>
    </message>
    <message>
        <source>1 search</source>
        <translation>1 次搜索</translation>
    </message>
    <message>
        <source>%1 searches</source>
        <translation>%1 次搜索</translation>
    </message>
    <message>
        <source>%1 failed</source>
        <translation>%1 项失败</translation>
    </message>
    <message>
        <source>, </source>
        <translation>，</translation>
    </message>
    <message>
        <source>Explored</source>
        <translation>已浏览</translation>
    </message>
    <message>
        <source>Exploring</source>
        <translation>正在浏览</translation>
    </message>
    <message>
        <source>Thinking…</source>
        <translation>思考中…</translation>
    </message>
    <message>
        <source>Thought for %1</source>
        <translation>思考了 %1</translation>
    </message>
    <message>
        <source>Thought</source>
        <translation>已思考</translation>
    </message>
    <message>
        <source>Waiting for Graft&apos;s host…</source>
        <translation>正在等待 Graft 宿主…</translation>
    </message>
    <message>
        <source>Waiting for your answer</source>
        <translation>正在等待你的回答</translation>
    </message>
    <message>
        <source>Compacting the conversation…</source>
        <translation>正在压缩对话…</translation>
    </message>
    <message>
        <source>Trying again in %1 s</source>
        <translation>%1 秒后重试</translation>
    </message>
    <message>
        <source>Trying again</source>
        <translation>正在重试</translation>
    </message>
    <message>
        <source>%1 (%2 of %3). %4</source>
        <translation>%1（第 %2 次，共 %3 次）。%4</translation>
    </message>
    <message>
        <source>Working · %1</source>
        <translation>工作中 · %1</translation>
    </message>
    <message>
        <source>Working</source>
        <translation>工作中</translation>
    </message>
    <message>
        <source>This session cannot be read</source>
        <translation>无法读取此会话</translation>
    </message>
    <message>
        <source>Try again</source>
        <translation>重试</translation>
    </message>
    <message>
        <source>This folder cannot be opened</source>
        <translation>无法打开此文件夹</translation>
    </message>
    <message>
        <source>Open another folder, or put this one right.</source>
        <translation>请打开其他文件夹，或修复此文件夹。</translation>
    </message>
    <message>
        <source>What shall we do in %1?</source>
        <translation>要在 %1 中做些什么？</translation>
    </message>
    <message>
        <source>Graft reads, edits and runs commands in %1</source>
        <translation>Graft 会在 %1 中读取、编辑文件并运行命令</translation>
    </message>
    <message>
        <source>Chat</source>
        <translation>对话</translation>
    </message>
    <message>
        <source>Trust folder</source>
        <translation>信任文件夹</translation>
    </message>
    <message>
        <source>and %1 more</source>
        <translation>另有 %1 项</translation>
    </message>
    <message>
        <source>Trust these: they can run programs outside the sandbox</source>
        <translation>信任以上内容：它们可以在沙箱外运行程序</translation>
    </message>
    <message>
        <source>Trust was not saved</source>
        <translation>信任未能保存</translation>
    </message>
    <message>
        <source>Context used</source>
        <translation>已用上下文</translation>
    </message>
    <message>
        <source>%1%</source>
        <translation>%1%</translation>
    </message>
    <message>
        <source>Your answer</source>
        <translation>你的回答</translation>
    </message>
    <message>
        <source>Your answer (Alt+M)</source>
        <translation>你的回答（Alt+M）</translation>
    </message>
    <message>
        <source>Or your own answer (Alt+M)</source>
        <translation>或输入你自己的回答（Alt+M）</translation>
    </message>
    <message>
        <source>Skip</source>
        <translation>跳过</translation>
    </message>
    <message>
        <source>Detail</source>
        <translation>详情</translation>
    </message>
    <message>
        <source>Choose all that apply.</source>
        <translation>可多选。</translation>
    </message>
    <message>
        <source>Answer</source>
        <translation>回答</translation>
    </message>
    <message>
        <source>%1 of %2</source>
        <translation>%1 / %2</translation>
    </message>
    <message>
        <source>A question went unanswered. %1</source>
        <translation>有一个问题未得到回答。%1</translation>
    </message>
    <message>
        <source>Asking you</source>
        <translation>向你提问</translation>
    </message>
    <message>
        <source>Web search</source>
        <translation>网页搜索</translation>
    </message>
    <message>
        <source>Web page</source>
        <translation>网页</translation>
    </message>
    <message>
        <source>Running</source>
        <translation>运行中</translation>
    </message>
    <message>
        <source>Waiting for you</source>
        <translation>等你处理</translation>
    </message>
    <message>
        <source>Sessions</source>
        <translation>会话</translation>
    </message>
    <message>
        <source>Sessions cannot be listed: %1</source>
        <translation>无法列出会话：%1</translation>
    </message>
    <message>
        <source>Loading sessions…</source>
        <translation>正在加载会话…</translation>
    </message>
    <message>
        <source>No sessions yet.</source>
        <translation>暂无会话。</translation>
    </message>
    <message>
        <source>New session</source>
        <translation>新会话</translation>
    </message>
    <message>
        <source>Next session</source>
        <translation>下一个会话</translation>
    </message>
    <message>
        <source>Previous session</source>
        <translation>上一个会话</translation>
    </message>
    <message>
        <source>%1 px</source>
        <translation>%1 像素</translation>
    </message>
    <message>
        <source>Text</source>
        <translation>文字</translation>
    </message>
    <message>
        <source>Text size</source>
        <translation>文字大小</translation>
    </message>
    <message>
        <source>Ctrl+= and Ctrl+- change it anywhere, and Ctrl+0 resets it.</source>
        <translation>随时可按 Ctrl+= 和 Ctrl+- 调整，按 Ctrl+0 重置。</translation>
    </message>
    <message>
        <source>Make text larger</source>
        <translation>放大文字</translation>
    </message>
    <message>
        <source>Make text smaller</source>
        <translation>缩小文字</translation>
    </message>
    <message>
        <source>Reset the text size</source>
        <translation>重置文字大小</translation>
    </message>
    <message>
        <source>Allow network access for this command?</source>
        <translation>允许此命令访问网络？</translation>
    </message>
    <message>
        <source>Allow network access?</source>
        <translation>允许访问网络？</translation>
    </message>
    <message>
        <source>Allow reading this path?</source>
        <translation>允许读取此路径？</translation>
    </message>
    <message>
        <source>Allow this command to write outside its sandbox?</source>
        <translation>允许此命令在沙箱外写入？</translation>
    </message>
    <message>
        <source>Allow this change?</source>
        <translation>允许此更改？</translation>
    </message>
    <message>
        <source>Run this command without the sandbox?</source>
        <translation>在沙箱外运行此命令？</translation>
    </message>
    <message>
        <source>Allow this call to %1?</source>
        <translation>允许这次调用 %1？</translation>
    </message>
    <message>
        <source>Tool definitions</source>
        <translation>工具定义</translation>
    </message>
    <message>
        <source>Your messages and summaries</source>
        <translation>你的消息和摘要</translation>
    </message>
    <message>
        <source>The model&apos;s replies</source>
        <translation>模型的回复</translation>
    </message>
    <message>
        <source>Tool results</source>
        <translation>工具结果</translation>
    </message>
    <message>
        <source>Images</source>
        <translation>图片</translation>
    </message>
    <message>
        <source>System prompt (%1)</source>
        <translation>系统提示词（%1）</translation>
    </message>
    <message>
        <source>About %1 of %2 tokens (%3%) of %4/%5
  %6</source>
        <translation>%4/%5 的 %2 token 中已用约 %1（%3%）
  %6</translation>
    </message>
    <message>
        <source>Of about %1 tokens, the largest parts are:
  %2</source>
        <translation>共约 %1 token，占用最多的是：
  %2</translation>
    </message>
    <message>
        <source>The conversation was not compacted. %1</source>
        <translation>对话未压缩。%1</translation>
    </message>
    <message>
        <source>Compacted the conversation from about %1 to %2 tokens.</source>
        <translation>已将对话从约 %1 token 压缩到 %2 token。</translation>
    </message>
    <message>
        <source>%1 An excerpt stands in for a summary. %2</source>
        <translation>%1已用节选代替摘要。%2</translation>
    </message>
    <message>
        <source>the granted path &quot;%1&quot; must begin with / or ~/</source>
        <translation>授权的路径“%1”必须以 / 或 ~/ 开头</translation>
    </message>
    <message>
        <source>&quot;%1&quot; cannot name a credential: use letters, digits and _</source>
        <translation>“%1”不能用作凭据名：请使用字母、数字和 _</translation>
    </message>
    <message>
        <source>a model is named PROVIDER/ID, such as deepseek/deepseek-flash, not &quot;%1&quot;</source>
        <translation>模型名的格式为 PROVIDER/ID，例如 deepseek/deepseek-flash，而不是“%1”</translation>
    </message>
    <message>
        <source>There is no question &quot;%1&quot;.</source>
        <translation>没有问题“%1”。</translation>
    </message>
    <message>
        <source>The question &quot;%1&quot; does not offer that choice.</source>
        <translation>问题“%1”没有这个选项。</translation>
    </message>
    <message>
        <source>It must be a whole number.</source>
        <translation>必须是整数。</translation>
    </message>
    <message>
        <source>It must be a number.</source>
        <translation>必须是数字。</translation>
    </message>
    <message>
        <source>It must be text.</source>
        <translation>必须是文本。</translation>
    </message>
    <message>
        <source>It must be of the JSON type %1.</source>
        <translation>必须是 JSON 的 %1 类型。</translation>
    </message>
    <message>
        <source>It must be from %1 to %2.</source>
        <translation>必须在 %1 到 %2 之间。</translation>
    </message>
    <message>
        <source>It must be at least %1.</source>
        <translation>不能小于 %1。</translation>
    </message>
    <message>
        <source>It must be at most %1.</source>
        <translation>不能大于 %1。</translation>
    </message>
    <message>
        <source>It must be more than %1.</source>
        <translation>必须大于 %1。</translation>
    </message>
    <message>
        <source>It must be less than %1.</source>
        <translation>必须小于 %1。</translation>
    </message>
    <message>
        <source>It must be a multiple of %1.</source>
        <translation>必须是 %1 的倍数。</translation>
    </message>
    <message>
        <source>Its length must be at least %1.</source>
        <translation>长度不能小于 %1。</translation>
    </message>
    <message>
        <source>Its length must be at most %1.</source>
        <translation>长度不能大于 %1。</translation>
    </message>
    <message>
        <source>It must match the pattern %1.</source>
        <translation>必须匹配模式 %1。</translation>
    </message>
    <message>
        <source>The number of entries must be at least %1.</source>
        <translation>至少要有 %1 项。</translation>
    </message>
    <message>
        <source>The number of entries must be at most %1.</source>
        <translation>最多只能有 %1 项。</translation>
    </message>
    <message>
        <source>No entry may be there twice.</source>
        <translation>不能有重复项。</translation>
    </message>
    <message>
        <source>Entry %1: %2</source>
        <translation>第 %1 项：%2</translation>
    </message>
    <message>
        <source>It needs a value for %1.</source>
        <translation>需要填写 %1。</translation>
    </message>
    <message>
        <source>It must be one of %1.</source>
        <translation>必须是 %1 之一。</translation>
    </message>
    <message>
        <source>It has none of the forms that are allowed.</source>
        <translation>不符合任何一种允许的格式。</translation>
    </message>
    <message>
        <source>Stopped.</source>
        <translation>已停止。</translation>
    </message>
    <message>
        <source>The reply reached the model&apos;s limit of length. Send a message to go on.</source>
        <translation>回复达到了模型的长度上限。发送消息即可继续。</translation>
    </message>
    <message>
        <source>Graft&apos;s host ended during this turn. Send a message to go on.</source>
        <translation>Graft 宿主在本轮进行中退出了。发送消息即可继续。</translation>
    </message>
    <message>
        <source>A plugin ended this turn.</source>
        <translation>某个插件结束了本轮。</translation>
    </message>
    <message>
        <source>The turn failed.</source>
        <translation>本轮失败。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; failed: %2</source>
        <translation>“%1”出错：%2</translation>
    </message>
    <message>
        <source>now</source>
        <translation>刚刚</translation>
    </message>
    <message>
        <source>%1 min</source>
        <translation>%1 分钟</translation>
    </message>
    <message>
        <source>%1 h</source>
        <translation>%1 小时</translation>
    </message>
    <message>
        <source>d MMM</source>
        <comment>a date format of Qt</comment>
        <translation>M月d日</translation>
    </message>
    <message>
        <source>MMM yyyy</source>
        <comment>a date format of Qt</comment>
        <translation>yyyy年M月</translation>
    </message>
    <message>
        <source>%1 s</source>
        <translation>%1 秒</translation>
    </message>
    <message>
        <source>%1.</source>
        <translation>%1。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; is not a rule. Rules look like: network npm install *, unconfined docker ps, write /absolute/path, read /absolute/path, tool NAME</source>
        <translation>“%1”不是有效的规则。规则示例：network npm install *、unconfined docker ps、write /absolute/path、read /absolute/path、tool NAME</translation>
    </message>
    <message>
        <source>cannot start a program</source>
        <translation>无法启动程序</translation>
    </message>
    <message>
        <source>a command cannot contain a NUL character</source>
        <translation>命令不能包含 NUL 字符</translation>
    </message>
    <message>
        <source>cannot start %1: %2</source>
        <translation>无法启动 %1：%2</translation>
    </message>
    <message>
        <source>Check the key in %1.</source>
        <translation>请检查 %1 中的密钥。</translation>
    </message>
    <message>
        <source>Enter a valid key in the model settings.</source>
        <translation>请在模型设置中输入有效的密钥。</translation>
    </message>
    <message>
        <source>Add to the account&apos;s balance or quota, or choose another model.</source>
        <translation>请为账户充值或提高配额，或选择其他模型。</translation>
    </message>
    <message>
        <source>Try again, or choose another model.</source>
        <translation>请重试，或选择其他模型。</translation>
    </message>
    <message>
        <source>Check that the server is running.</source>
        <translation>请确认服务器正在运行。</translation>
    </message>
    <message>
        <source>Check the network, the proxy and the provider&apos;s address.</source>
        <translation>请检查网络、代理和提供商的地址。</translation>
    </message>
    <message>
        <source>Start a new session, or choose a model with a larger context window.</source>
        <translation>请新建会话，或选择上下文窗口更大的模型。</translation>
    </message>
    <message>
        <source>Check the model&apos;s id and the provider&apos;s address.</source>
        <translation>请检查模型 ID 和提供商的地址。</translation>
    </message>
    <message>
        <source>the server answered with a web page</source>
        <translation>服务器返回了一个网页</translation>
    </message>
    <message>
        <source>the server redirects to %1, and a key follows no redirect</source>
        <translation>服务器重定向到 %1，而密钥不会随重定向发送</translation>
    </message>
    <message>
        <source>the server refused the request</source>
        <translation>服务器拒绝了请求</translation>
    </message>
    <message>
        <source>a line of the reply is larger than the limit of %1 bytes</source>
        <translation>回复中有一行超过了 %1 字节的上限</translation>
    </message>
    <message>
        <source>the reply has more than the limit of %1 parts</source>
        <translation>回复的片段数超过了 %1 的上限</translation>
    </message>
    <message>
        <source>the reply is larger than the limit of %1 bytes</source>
        <translation>回复超过了 %1 字节的上限</translation>
    </message>
    <message>
        <source>the reply broke off before its end</source>
        <translation>回复在结束前中断了</translation>
    </message>
    <message>
        <source>the model&apos;s reply was empty, so nothing was answered or run</source>
        <translation>模型的回复为空，因此没有回答，也没有运行任何内容</translation>
    </message>
    <message>
        <source>the model wrote a tool call as plain text, so nothing was run</source>
        <translation>模型把工具调用写成了普通文本，因此没有运行任何内容</translation>
    </message>
    <message>
        <source>the server ended the reply early (%1)</source>
        <translation>服务器提前结束了回复（%1）</translation>
    </message>
    <message>
        <source>the reply was refused (%1); reword the message or choose another model</source>
        <translation>回复被拒绝（%1）；请换种说法，或选择其他模型</translation>
    </message>
    <message>
        <source>%1 is a loop of symbolic links</source>
        <translation>%1 是循环的符号链接</translation>
    </message>
    <message>
        <source>a path must be shorter than %1 bytes and have no NUL character</source>
        <translation>路径必须短于 %1 字节，且不能包含 NUL 字符</translation>
    </message>
    <message>
        <source>cannot make the folder %1</source>
        <translation>无法创建文件夹 %1</translation>
    </message>
    <message>
        <source>cannot read the file</source>
        <translation>无法读取文件</translation>
    </message>
    <message>
        <source>%1 sessions have an id that begins with %2</source>
        <translation>有 %1 个会话的 ID 以 %2 开头</translation>
    </message>
    <message>
        <source>a process could not be ended</source>
        <translation>有进程无法结束</translation>
    </message>
    <message>
        <source>cannot read a program&apos;s output</source>
        <translation>无法读取程序的输出</translation>
    </message>
    <message>
        <source>&quot;%1&quot; is not an http or https address of up to %2 KiB.</source>
        <translation>“%1”不是 %2 KiB 以内的 http 或 https 地址。</translation>
    </message>
    <message>
        <source>An address may not hold a user name or password.</source>
        <translation>地址中不能包含用户名或密码。</translation>
    </message>
    <message>
        <source>It has moved to %1.</source>
        <translation>它已迁移到 %1。</translation>
    </message>
    <message>
        <source>%1 refused the search with HTTP %2. %3</source>
        <translation>%1 拒绝了搜索，HTTP 状态码为 %2。%3</translation>
    </message>
    <message>
        <source>%1 did not answer with search results. Check its address.</source>
        <translation>%1 没有返回搜索结果。请检查其地址。</translation>
    </message>
    <message>
        <source>cannot open the folder %1: %2</source>
        <translation>无法打开文件夹 %1：%2</translation>
    </message>
    <message>
        <source>%1 is not a folder</source>
        <translation>%1 不是文件夹</translation>
    </message>
    <message>
        <source>the service &quot;%1&quot; has another type than the one asked for</source>
        <translation>服务“%1”的类型与请求的不符</translation>
    </message>
    <message>
        <source>this plugin has been unloaded</source>
        <translation>此插件已卸载</translation>
    </message>
    <message>
        <source>the plugin %1 is unloading</source>
        <translation>插件 %1 正在卸载</translation>
    </message>
    <message>
        <source>%1 cannot unload until this ends: %2</source>
        <translation>%1 要等以下工作结束才能卸载：%2</translation>
    </message>
    <message>
        <source>this effect has already been undone</source>
        <translation>此副作用已被撤销</translation>
    </message>
    <message>
        <source>the event %1 is declared with two different types</source>
        <translation>事件 %1 被声明为两种不同的类型</translation>
    </message>
    <message>
        <source>a listener of %1 called next twice, or after it returned</source>
        <translation>%1 的某个监听器调用了两次 next，或在返回之后调用</translation>
    </message>
    <message>
        <source>%1 failed to load: %2</source>
        <translation>%1 加载失败：%2</translation>
    </message>
    <message>
        <source>%1 is not a regular file</source>
        <translation>%1 不是普通文件</translation>
    </message>
    <message>
        <source>%1 is larger than the limit of %2 bytes</source>
        <translation>%1 超过了 %2 字节的上限</translation>
    </message>
    <message>
        <source>cannot read %1: %2</source>
        <translation>无法读取 %1：%2</translation>
    </message>
    <message>
        <source>cannot lock %1</source>
        <translation>无法锁定 %1</translation>
    </message>
    <message>
        <source>the JSON is nested more than %1 deep</source>
        <translation>JSON 的嵌套超过了 %1 层</translation>
    </message>
    <message>
        <source>expected %1, found %2</source>
        <translation>应为 %1，实际为 %2</translation>
    </message>
    <message>
        <source>expected a whole number from %1 to %2</source>
        <translation>应为 %1 到 %2 之间的整数</translation>
    </message>
    <message>
        <source>expected one of %1, found %2</source>
        <translation>应为 %1 之一，实际为 %2</translation>
    </message>
    <message>
        <source>unknown key &quot;%1&quot;</source>
        <translation>未知的键“%1”</translation>
    </message>
    <message>
        <source>unknown key &quot;%1&quot;; the keys are %2</source>
        <translation>未知的键“%1”；可用的键有 %2</translation>
    </message>
    <message>
        <source>its type is not known</source>
        <translation>其类型未知</translation>
    </message>
    <message>
        <source>another process keeps %1 locked</source>
        <translation>另一个进程一直锁定着 %1</translation>
    </message>
    <message>
        <source>%1 must hold a JSON object</source>
        <translation>%1 的内容必须是 JSON 对象</translation>
    </message>
    <message>
        <source>%1 would be larger than the limit of %2 bytes</source>
        <translation>%1 将会超过 %2 字节的上限</translation>
    </message>
    <message>
        <source>cannot write %1: %2</source>
        <translation>无法写入 %1：%2</translation>
    </message>
    <message>
        <source>cannot set %1, because what should hold &quot;%2&quot; is not an object</source>
        <translation>无法设置 %1，因为应当包含“%2”的值不是对象</translation>
    </message>
    <message>
        <source>the %1 &quot;%2&quot; is already registered by %3</source>
        <translation>%1“%2”已由 %3 注册</translation>
    </message>
    <message>
        <source>a scope cannot be its own ancestor</source>
        <translation>作用域不能是自己的祖先</translation>
    </message>
    <message>
        <source>this scope already has a parent</source>
        <translation>此作用域已有父级</translation>
    </message>
    <message>
        <source>the service &quot;%1&quot; is already provided by %2</source>
        <translation>服务“%1”已由 %2 提供</translation>
    </message>
    <message>
        <source>%1 does not provide the service &quot;%2&quot;</source>
        <translation>%1 没有提供服务“%2”</translation>
    </message>
    <message>
        <source>%1 uses the service &quot;%2&quot; without injecting it</source>
        <translation>%1 未注入服务“%2”就使用了它</translation>
    </message>
    <message>
        <source>unknown error</source>
        <translation>未知错误</translation>
    </message>
    <message>
        <source>%1: %2 cannot provide the service &quot;%3&quot; while the row %4 does</source>
        <translation>%1：条目 %4 已提供服务“%3”，%2 不能再提供</translation>
    </message>
    <message>
        <source>Show this help.</source>
        <translation>显示此帮助。</translation>
    </message>
    <message>
        <source>cannot open %1</source>
        <translation>无法打开 %1</translation>
    </message>
    <message>
        <source>it is set aside, because it crashed or hung Graft. Update it, or delete %1 and restart Graft to try it again</source>
        <translation>它曾导致 Graft 崩溃或卡死，已被搁置。请更新它，或删除 %1 并重启 Graft 再试</translation>
    </message>
    <message>
        <source>%1 needs a value</source>
        <translation>%1 需要一个值</translation>
    </message>
    <message>
        <source>&quot;%1&quot; cannot be the name of a profile</source>
        <translation>“%1”不能用作配置方案的名称</translation>
    </message>
    <message>
        <source>%1 did not finish loading</source>
        <translation>%1 未能完成加载</translation>
    </message>
    <message>
        <source>%1: the row %2 is essential; to replace it, also set &quot;essential: false&quot;</source>
        <translation>%1：条目 %2 是必需的；要替换它，请同时设置 &quot;essential: false&quot;</translation>
    </message>
    <message>
        <source>%1. Graft runs without this file.</source>
        <translation>%1。Graft 将忽略此文件继续运行。</translation>
    </message>
    <message>
        <source>%1. Graft runs without it.</source>
        <translation>%1。Graft 将不加载它，继续运行。</translation>
    </message>
    <message>
        <source>cannot start: %1</source>
        <translation>无法启动：%1</translation>
    </message>
    <message>
        <source>%1. The edit is not applied to the host.</source>
        <translation>%1。此修改未应用到宿主。</translation>
    </message>
    <message>
        <source>%1. The edit is not applied to the window.</source>
        <translation>%1。此修改未应用到窗口。</translation>
    </message>
    <message>
        <source>%1: %2 does not exist</source>
        <translation>%1：%2 不存在</translation>
    </message>
    <message>
        <source>%1: there is no plugin named &quot;%2&quot; in this tree</source>
        <translation>%1：此插件树中没有名为“%2”的插件</translation>
    </message>
    <message>
        <source>%1: in the config of &quot;%2&quot;: %3</source>
        <translation>%1：“%2”的配置有误：%3</translation>
    </message>
    <message>
        <source>%1 is waiting for a missing service: %2</source>
        <translation>%1 正在等待缺失的服务：%2</translation>
    </message>
    <message>
        <source>%1 cannot be loaded; a client module belongs in the group &quot;client&quot;, and a host module outside it: %2</source>
        <translation>无法加载 %1；客户端模块应放在“client”组内，宿主模块应放在组外：%2</translation>
    </message>
    <message>
        <source>%1 must have exactly one GRAFT_PLUGIN</source>
        <translation>%1 必须恰好有一个 GRAFT_PLUGIN</translation>
    </message>
    <message>
        <source>the module %1 cannot be read; has it been built?</source>
        <translation>无法读取模块 %1；是否已经构建？</translation>
    </message>
    <message>
        <source>%1 is not a Graft module; build it with graft_add_module</source>
        <translation>%1 不是 Graft 模块；请用 graft_add_module 构建</translation>
    </message>
    <message>
        <source>%1 was built for Graft %2, and this is %3; rebuild it</source>
        <translation>%1 是为 Graft %2 构建的，而当前版本是 %3；请重新构建</translation>
    </message>
    <message>
        <source>expected a list of patches, each beginning with &quot;- &quot;</source>
        <translation>应为补丁列表，每项以“- ”开头</translation>
    </message>
    <message>
        <source>%1: this patch is skipped: %2</source>
        <translation>%1：已跳过此补丁：%2</translation>
    </message>
    <message>
        <source>no row has the id &quot;%1&quot;</source>
        <translation>没有 ID 为“%1”的条目</translation>
    </message>
    <message>
        <source>the row &quot;%1&quot; is not a group</source>
        <translation>条目“%1”不是组</translation>
    </message>
    <message>
        <source>it has neither id nor insert</source>
        <translation>它既没有 id 也没有 insert</translation>
    </message>
    <message>
        <source>the row &quot;%1&quot; is named %2; to replace it, disable it and insert another</source>
        <translation>条目“%1”的名称是 %2；要替换它，请停用它并插入新条目</translation>
    </message>
    <message>
        <source>the config of a group is a list of rows</source>
        <translation>组的 config 应为条目列表</translation>
    </message>
    <message>
        <source>an inserted row needs the name of a plugin, or an id and &quot;group: true&quot;</source>
        <translation>插入的条目需要插件名称，或者 id 加上 &quot;group: true&quot;</translation>
    </message>
    <message>
        <source>the id &quot;%1&quot; is already used at %2</source>
        <translation>ID“%1”已在 %2 使用</translation>
    </message>
    <message>
        <source>isolate.%1: expected true or a label</source>
        <translation>isolate.%1：应为 true 或一个标签</translation>
    </message>
    <message>
        <source>disabled: expected boolean</source>
        <translation>disabled：应为布尔值</translation>
    </message>
    <message>
        <source>disabled: expected boolean, or a !!js expression</source>
        <translation>disabled：应为布尔值或 !!js 表达式</translation>
    </message>
    <message>
        <source>the patch %1 does not exist</source>
        <translation>补丁 %1 不存在</translation>
    </message>
    <message>
        <source>the bundle %1 is not installed in %2</source>
        <translation>插件包 %1 未安装在 %2 中</translation>
    </message>
    <message>
        <source>there is no profile &quot;%1&quot;: %2 is not a folder</source>
        <translation>没有配置方案“%1”：%2 不是文件夹</translation>
    </message>
    <message>
        <source>cannot make Graft&apos;s home %1: %2</source>
        <translation>无法创建 Graft 的主目录 %1：%2</translation>
    </message>
    <message>
        <source>the tag %1 is not supported</source>
        <translation>不支持标签 %1</translation>
    </message>
    <message>
        <source>the key &quot;%1&quot; is given twice</source>
        <translation>键“%1”出现了两次</translation>
    </message>
    <message>
        <source>only one document is allowed in a file</source>
        <translation>一个文件中只能有一个文档</translation>
    </message>
    <message>
        <source>a message is larger than the limit of %1 MiB</source>
        <translation>有消息超过了 %1 MiB 的上限</translation>
    </message>
    <message>
        <source>the other side has stopped reading</source>
        <translation>对方已停止读取</translation>
    </message>
    <message>
        <source>the connection was lost</source>
        <translation>连接已断开</translation>
    </message>
    <message>
        <source>%1 was interrupted</source>
        <translation>%1 被中断</translation>
    </message>
    <message>
        <source>the first call must be %1</source>
        <translation>第一个调用必须是 %1</translation>
    </message>
    <message>
        <source>no plugin of the host serves %1</source>
        <translation>宿主中没有插件提供 %1</translation>
    </message>
    <message>
        <source>cannot listen at %1</source>
        <translation>无法在 %1 上监听</translation>
    </message>
    <message>
        <source>Dismiss</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>denied</source>
        <translation>已拒绝</translation>
    </message>
    <message>
        <source>failed</source>
        <translation>失败</translation>
    </message>
    <message>
        <source>waiting</source>
        <translation>等待中</translation>
    </message>
    <message>
        <source>running</source>
        <translation>运行中</translation>
    </message>
    <message>
        <source>Output</source>
        <translation>输出</translation>
    </message>
    <message>
        <source>Changes to %1</source>
        <translation>对 %1 的更改</translation>
    </message>
    <message>
        <source>This change is too large to show in full.</source>
        <translation>此更改过大，无法完整显示。</translation>
    </message>
    <message>
        <source>There is nothing to choose.</source>
        <translation>没有可选的内容。</translation>
    </message>
    <message>
        <source>Nothing matches.</source>
        <translation>没有匹配项。</translation>
    </message>
    <message>
        <source>Add to %1</source>
        <translation>添加到%1</translation>
    </message>
    <message>
        <source>The name %1 is there twice.</source>
        <translation>名称 %1 重复了。</translation>
    </message>
    <message>
        <source>%1, entry %2</source>
        <translation>%1，第 %2 项</translation>
    </message>
    <message>
        <source>Name</source>
        <translation>名称</translation>
    </message>
    <message>
        <source>Name of %1</source>
        <translation>%1的名称</translation>
    </message>
    <message>
        <source>Add</source>
        <translation>添加</translation>
    </message>
    <message>
        <source>This is not valid JSON: %1</source>
        <translation>这不是有效的 JSON：%1</translation>
    </message>
    <message>
        <source>Choose…</source>
        <translation>请选择…</translation>
    </message>
    <message>
        <source>Close the enlarged image</source>
        <translation>关闭大图</translation>
    </message>
    <message>
        <source>Image</source>
        <translation>图片</translation>
    </message>
    <message>
        <source>Image: %1</source>
        <translation>图片：%1</translation>
    </message>
    <message>
        <source>This image cannot be shown.</source>
        <translation>无法显示此图片。</translation>
    </message>
    <message>
        <source>Add a provider in Settings</source>
        <translation>请在设置中添加提供商</translation>
    </message>
    <message>
        <source>Command output</source>
        <translation>命令输出</translation>
    </message>
    <message>
        <source>there is no window</source>
        <translation>没有窗口</translation>
    </message>
    <message>
        <source>This needs a value.</source>
        <translation>此项必填。</translation>
    </message>
    <message>
        <source>Value</source>
        <translation>值</translation>
    </message>
    <message>
        <source>Forget</source>
        <translation>清除</translation>
    </message>
    <message>
        <source>Reset</source>
        <translation>重置</translation>
    </message>
    <message>
        <source>Forget %1</source>
        <translation>清除%1</translation>
    </message>
    <message>
        <source>Reset %1</source>
        <translation>重置%1</translation>
    </message>
    <message>
        <source>Saved. Type to replace it.</source>
        <translation>已保存。输入新内容即可替换。</translation>
    </message>
    <message>
        <source>There is no theme called &quot;%1&quot;. Choose light or dark.</source>
        <translation>没有名为“%1”的主题。请选择 light 或 dark。</translation>
    </message>
    <message>
        <source>A theme must be a JSON object of colours.</source>
        <translation>主题必须是由颜色组成的 JSON 对象。</translation>
    </message>
    <message>
        <source>The theme&apos;s &quot;%1&quot; is not a colour. Write it as &quot;#rrggbb&quot;.</source>
        <translation>主题的“%1”不是颜色。请写成“#rrggbb”。</translation>
    </message>
    <message>
        <source>You: %1</source>
        <translation>你：%1</translation>
    </message>
    <message>
        <source>Graft: %1</source>
        <translation>Graft：%1</translation>
    </message>
    <message>
        <source>Reasoning: %1</source>
        <translation>推理过程：%1</translation>
    </message>
    <message>
        <source>This card could not be shown: %1</source>
        <translation>无法显示此卡片：%1</translation>
    </message>
    <message>
        <source>Copy link</source>
        <translation>复制链接</translation>
    </message>
    <message>
        <source>Select all</source>
        <translation>全选</translation>
    </message>
    <message>
        <source>Copy code: %1</source>
        <translation>复制代码：%1</translation>
    </message>
    <message>
        <source>Open %1</source>
        <translation>打开 %1</translation>
    </message>
    <message>
        <source>Copy code</source>
        <translation>复制代码</translation>
    </message>
    <message>
        <source>File: %1</source>
        <translation>文件：%1</translation>
    </message>
    <message>
        <source>Jump to latest</source>
        <translation>跳到最新</translation>
    </message>
    <message>
        <source>Conversation</source>
        <translation>对话</translation>
    </message>
    <message>
        <source>%1 is a link that leads out of the project</source>
        <translation>%1 是指向项目之外的链接</translation>
    </message>
    <message>
        <source>instructions were left out: %1</source>
        <translation>已略过部分指令：%1</translation>
    </message>
    <message>
        <source>The message is empty.</source>
        <translation>消息为空。</translation>
    </message>
    <message>
        <source>No plugin of the host has the setting %1.</source>
        <translation>宿主中没有插件具有设置 %1。</translation>
    </message>
    <message>
        <source>releaseAfterMs must be at least 1, not %1</source>
        <translation>releaseAfterMs 不能小于 1，而不是 %1</translation>
    </message>
    <message>
        <source>The model already has this message.</source>
        <translation>模型已经收到这条消息。</translation>
    </message>
    <message>
        <source>The turn stopped because a plugin that it needs was unloaded. Send a message to go on.</source>
        <translation>本轮所需的插件已被卸载，因此停止了。发送消息即可继续。</translation>
    </message>
    <message>
        <source>No agent loop is loaded. Enable the row agent-loop, or another in its place.</source>
        <translation>没有加载智能体循环。请启用条目 agent-loop，或用其他条目代替。</translation>
    </message>
    <message>
        <source>ignoring rules in %1: %2</source>
        <translation>已忽略 %1 中的规则：%2</translation>
    </message>
    <message>
        <source>the answer was not remembered: %1</source>
        <translation>未能记住这次回答：%1</translation>
    </message>
    <message>
        <source>There is too little to compact.</source>
        <translation>内容太少，无需压缩。</translation>
    </message>
    <message>
        <source>Replace the older messages with a summary</source>
        <translation>用摘要替换较早的消息</translation>
    </message>
    <message>
        <source>[what to keep]</source>
        <translation>[要保留的内容]</translation>
    </message>
    <message>
        <source>Show what fills the model&apos;s context window</source>
        <translation>显示模型上下文窗口的占用情况</translation>
    </message>
    <message>
        <source>Plan mode is off.</source>
        <translation>计划模式已关闭。</translation>
    </message>
    <message>
        <source>Plan mode is on: nothing is changed until you approve a plan.</source>
        <translation>计划模式已开启：你批准计划之前不会有任何更改。</translation>
    </message>
    <message>
        <source>Plan before changing anything</source>
        <translation>先做计划，再做更改</translation>
    </message>
    <message>
        <source>[off | task]</source>
        <translation>[off | 任务]</translation>
    </message>
    <message>
        <source>&quot;%1&quot; cannot name a command: use one word without a slash</source>
        <translation>“%1”不能用作命令名：请使用不含斜杠的单个词</translation>
    </message>
    <message>
        <source>There is no command %1.</source>
        <translation>没有命令 %1。</translation>
    </message>
    <message>
        <source>The command has not run: the turn before it was cut short, or it was taken back.</source>
        <translation>命令没有运行：它之前的一轮被中断了，或者它已被取回。</translation>
    </message>
    <message>
        <source>It was stopped.</source>
        <translation>操作已被停止。</translation>
    </message>
    <message>
        <source>A summary would not have made it shorter.</source>
        <translation>摘要无法让它更短。</translation>
    </message>
    <message>
        <source>%1 Compacting cannot make enough room. %2
Reduce those, or choose a model with a larger context window.</source>
        <translation>%1压缩也无法腾出足够的空间。%2
请精简这些内容，或选择上下文窗口更大的模型。</translation>
    </message>
    <message>
        <source>The request does not fit the %1 tokens that %2 is listed to take.</source>
        <translation>请求超出了 %2 标称的 %1 token 容量。</translation>
    </message>
    <message>
        <source>%1 refused the request as too long (%2).</source>
        <translation>%1 因请求过长而拒绝（%2）。</translation>
    </message>
    <message>
        <source>thresholdPercent must be from 10 to 100, not %1</source>
        <translation>thresholdPercent 必须在 10 到 100 之间，而不是 %1</translation>
    </message>
    <message>
        <source>The summary was cut off at the model&apos;s output limit.</source>
        <translation>摘要在模型的输出上限处被截断。</translation>
    </message>
    <message>
        <source>The model wrote no summary.</source>
        <translation>模型没有写出摘要。</translation>
    </message>
    <message>
        <source>there is no desktop session here</source>
        <translation>这里没有桌面会话</translation>
    </message>
    <message>
        <source>it did not answer</source>
        <translation>它没有响应</translation>
    </message>
    <message>
        <source>no key is stored for %1</source>
        <translation>没有为 %1 保存密钥</translation>
    </message>
    <message>
        <source>The key for %1 cannot be read from the system keychain: %2. Unlock the keychain, or enter the key again.</source>
        <translation>无法从系统钥匙串读取 %1 的密钥：%2。请解锁钥匙串，或重新输入密钥。</translation>
    </message>
    <message>
        <source>the old key for %1 is still in the system keychain: %2</source>
        <translation>%1 的旧密钥仍留在系统钥匙串中：%2</translation>
    </message>
    <message>
        <source>Sandbox: not in force. The shell of this profile runs commands unconfined.
</source>
        <translation>沙箱：未生效。此配置方案的 shell 会不受限制地运行命令。
</translation>
    </message>
    <message>
        <source>Sandbox: %1
</source>
        <translation>沙箱：%1
</translation>
    </message>
    <message>
        <source>  Every command will need approval. In a container, consider the plugin bash-local.
</source>
        <translation>  每条命令都需要批准。在容器中可以考虑使用插件 bash-local。
</translation>
    </message>
    <message>
        <source>  For the full sandbox, install bubblewrap. Where AppArmor restricts user namespaces, also give it the profile bwrap-userns-restrict from the package apparmor-profiles.
</source>
        <translation>  要使用完整的沙箱，请安装 bubblewrap。如果 AppArmor 限制了用户命名空间，还需为它启用 apparmor-profiles 软件包中的 bwrap-userns-restrict 配置。
</translation>
    </message>
    <message>
        <source>missing. Install the package %1.</source>
        <translation>缺失。请安装软件包 %1。</translation>
    </message>
    <message>
        <source>Says which sandbox is in force and what is missing.</source>
        <translation>显示当前生效的沙箱以及缺少的组件。</translation>
    </message>
    <message>
        <source>Usage: graft doctor</source>
        <translation>用法：graft doctor</translation>
    </message>
    <message>
        <source>It may hold secrets, which would go to the model&apos;s provider.</source>
        <translation>其中可能含有机密，会被发送给模型提供商。</translation>
    </message>
    <message>
        <source>This file can make programs run outside the sandbox.</source>
        <translation>此文件可以让程序在沙箱外运行。</translation>
    </message>
    <message>
        <source>Only this path is allowed.</source>
        <translation>仅允许此路径。</translation>
    </message>
    <message>
        <source>Runs one turn in this folder. Piped input is added to the prompt.</source>
        <translation>在此文件夹中运行一轮对话。管道输入会附加到提示词后。</translation>
    </message>
    <message>
        <source>The model, in place of the default.</source>
        <translation>要使用的模型，代替默认模型。</translation>
    </message>
    <message>
        <source>How hard that model reasons, where it offers a choice.</source>
        <translation>该模型的推理强度（如果可选）。</translation>
    </message>
    <message>
        <source>read-only, workspace-write or danger-full-access.</source>
        <translation>read-only、workspace-write 或 danger-full-access。</translation>
    </message>
    <message>
        <source>Allow this without asking, such as &quot;network npm install *&quot;. May be repeated.</source>
        <translation>无需询问即允许，例如 &quot;network npm install *&quot;。可多次指定。</translation>
    </message>
    <message>
        <source>Plan first: nothing is changed until you approve the plan.</source>
        <translation>先做计划：你批准计划之前不会有任何更改。</translation>
    </message>
    <message>
        <source>End plan mode in the session that goes on.</source>
        <translation>在继续的会话中退出计划模式。</translation>
    </message>
    <message>
        <source>Go on with the latest session of this folder.</source>
        <translation>继续此文件夹中最近的会话。</translation>
    </message>
    <message>
        <source>Go on with this session.</source>
        <translation>继续指定的会话。</translation>
    </message>
    <message>
        <source>Print the session&apos;s events, one a line, in place of the answer.</source>
        <translation>逐行输出会话的事件，而不是回答。</translation>
    </message>
    <message>
        <source>Usage: graft run [OPTIONS] PROMPT</source>
        <translation>用法：graft run [OPTIONS] PROMPT</translation>
    </message>
    <message>
        <source>give --continue or --session, not both</source>
        <translation>--continue 和 --session 只能指定一个</translation>
    </message>
    <message>
        <source>give --plan or --no-plan, not both</source>
        <translation>--plan 和 --no-plan 只能指定一个</translation>
    </message>
    <message>
        <source>--effort needs --model</source>
        <translation>--effort 需要与 --model 一起使用</translation>
    </message>
    <message>
        <source>give a prompt, as in: graft run &quot;Fix the failing test&quot;</source>
        <translation>请给出提示词，例如：graft run &quot;修复失败的测试&quot;</translation>
    </message>
    <message>
        <source>there is no session to continue in %1</source>
        <translation>%1 中没有可以继续的会话</translation>
    </message>
    <message>
        <source>%1 Trying again in %2 s (%3 of %4).
</source>
        <translation>%1%2 秒后重试（第 %3 次，共 %4 次）。
</translation>
    </message>
    <message>
        <source>Compacting the conversation…
</source>
        <translation>正在压缩对话…
</translation>
    </message>
    <message>
        <source>Type your answer, or Enter to skip</source>
        <translation>输入回答，或按 Enter 跳过</translation>
    </message>
    <message>
        <source>Type numbers or your own answer, or Enter to skip</source>
        <translation>输入若干编号或你自己的回答，或按 Enter 跳过</translation>
    </message>
    <message>
        <source>Type a number or your own answer, or Enter to skip</source>
        <translation>输入一个编号或你自己的回答，或按 Enter 跳过</translation>
    </message>
    <message>
        <source>(The change is too large to show in full.)</source>
        <translation>（更改过大，无法完整显示。）</translation>
    </message>
    <message>
        <source>y: allow once</source>
        <translation>y：允许一次</translation>
    </message>
    <message>
        <source>s: allow %1 for this session
a: always allow it in this workspace</source>
        <translation>s：在本次会话中允许 %1
a：在此工作区中始终允许</translation>
    </message>
    <message>
        <source>Enter: deny, or type what the agent should do instead
&gt; </source>
        <translation>Enter：拒绝，也可以输入你希望智能体怎么做
&gt; </translation>
    </message>
    <message>
        <source>the piped input is larger than %1 MiB; save it to a file and name that in the prompt</source>
        <translation>管道输入超过了 %1 MiB；请将其存为文件，并在提示词中指明</translation>
    </message>
    <message>
        <source>%1 is not a public address</source>
        <translation>%1 不是公网地址</translation>
    </message>
    <message>
        <source>&quot;%1&quot; is not an http or https address</source>
        <translation>“%1”不是 http 或 https 地址</translation>
    </message>
    <message>
        <source>the header %1 holds a control character</source>
        <translation>请求头 %1 含有控制字符</translation>
    </message>
    <message>
        <source>%1 sent nothing for %2 s</source>
        <translation>%1 已有 %2 秒没有发送任何内容</translation>
    </message>
    <message>
        <source>%1 is not trusted (%2); SSL_CERT_FILE can name your own authority</source>
        <translation>%1 不受信任（%2）；可用 SSL_CERT_FILE 指定你自己的证书颁发机构</translation>
    </message>
    <message>
        <source>the connection to %1 failed: %2</source>
        <translation>连接 %1 失败：%2</translation>
    </message>
    <message>
        <source>the reply filled the context window</source>
        <translation>回复占满了上下文窗口</translation>
    </message>
    <message>
        <source>a base URL must be like https://example.com/v1, with no password or query</source>
        <translation>基础 URL 应形如 https://example.com/v1，不能带密码或查询参数</translation>
    </message>
    <message>
        <source>a provider&apos;s id must be 1 to 64 small letters, digits, dots, dashes or underscores</source>
        <translation>提供商 ID 须由 1 到 64 个小写字母、数字、点、连字符或下划线组成</translation>
    </message>
    <message>
        <source>request.body must be an object, and request.idleSeconds at least 1</source>
        <translation>request.body 必须是对象，request.idleSeconds 不能小于 1</translation>
    </message>
    <message>
        <source>keyVariable must end in _KEY or _TOKEN, which keeps it from commands</source>
        <translation>keyVariable 必须以 _KEY 或 _TOKEN 结尾，这样命令才读不到它</translation>
    </message>
    <message>
        <source>%1 is not known to have efforts. Choose none, or list its &quot;efforts&quot; in settings.json.</source>
        <translation>不清楚 %1 是否支持推理强度。请不要选择强度，或在 settings.json 中列出它的 &quot;efforts&quot;。</translation>
    </message>
    <message>
        <source>%1 has no effort &quot;%2&quot;. It has %3.</source>
        <translation>%1 没有推理强度“%2”。可选的有 %3。</translation>
    </message>
    <message>
        <source>there is no effortStyle &quot;%1&quot;</source>
        <translation>没有 effortStyle“%1”</translation>
    </message>
    <message>
        <source>the answer is not a list of models; check the address, which often ends in /v1</source>
        <translation>返回的不是模型列表；请检查地址，它通常以 /v1 结尾</translation>
    </message>
    <message>
        <source>the list of models is larger than the limit of %1 bytes</source>
        <translation>模型列表超过了 %1 字节的上限</translation>
    </message>
    <message>
        <source>%1 has no key for %2. Enter one in the model settings.</source>
        <translation>%1 没有用于 %2 的密钥。请在模型设置中输入。</translation>
    </message>
    <message>
        <source>%1 has no key for %2. Set %3, or enter one in the model settings.</source>
        <translation>%1 没有用于 %2 的密钥。请设置 %3，或在模型设置中输入。</translation>
    </message>
    <message>
        <source>the model&apos;s id is empty</source>
        <translation>模型 ID 为空</translation>
    </message>
    <message>
        <source>settings.json, in &quot;%1&quot;: %2</source>
        <translation>settings.json 的“%1”中：%2</translation>
    </message>
    <message>
        <source>There is no provider &quot;%1&quot;. The providers are %2.</source>
        <translation>没有提供商“%1”。现有的提供商有 %2。</translation>
    </message>
    <message>
        <source>%1 sets this provider&apos;s address. Unset it and start Graft again.</source>
        <translation>此提供商的地址由 %1 指定。请取消该变量，然后重新启动 Graft。</translation>
    </message>
    <message>
        <source>the download broke off; start it again to go on from there</source>
        <translation>下载中断了；重新开始即可接着下载</translation>
    </message>
    <message>
        <source>%1 cannot download models</source>
        <translation>%1 不能下载模型</translation>
    </message>
    <message>
        <source>Input</source>
        <translation>输入</translation>
    </message>
    <message>
        <source>Read from the cache</source>
        <translation>读取缓存</translation>
    </message>
    <message>
        <source>Written to the cache</source>
        <translation>写入缓存</translation>
    </message>
    <message>
        <source>For prompts above this many tokens</source>
        <translation>适用于超过此 token 数的提示词</translation>
    </message>
    <message>
        <source>Context window</source>
        <translation>上下文窗口</translation>
    </message>
    <message>
        <source>In tokens. A session is compacted as it nears this.</source>
        <translation>以 token 计。会话接近此值时会被压缩。</translation>
    </message>
    <message>
        <source>Output limit</source>
        <translation>输出上限</translation>
    </message>
    <message>
        <source>The most tokens in one reply.</source>
        <translation>单次回复的最大 token 数。</translation>
    </message>
    <message>
        <source>Takes images</source>
        <translation>支持图片</translation>
    </message>
    <message>
        <source>Efforts</source>
        <translation>推理强度</translation>
    </message>
    <message>
        <source>The levels of reasoning to offer, such as off, low and high.</source>
        <translation>可供选择的推理级别，例如 off、low 和 high。</translation>
    </message>
    <message>
        <source>Prices</source>
        <translation>价格</translation>
    </message>
    <message>
        <source>In US dollars for a million tokens.</source>
        <translation>每百万 token 的美元价格。</translation>
    </message>
    <message>
        <source>%1 did not answer within %2 seconds.</source>
        <translation>%1 在 %2 秒内没有回复。</translation>
    </message>
    <message>
        <source>an event of the reply is larger than the limit of %1 bytes</source>
        <translation>回复中有事件超过了 %1 字节的上限</translation>
    </message>
    <message>
        <source>the reply holds an event that is not JSON</source>
        <translation>回复中有不是 JSON 的事件</translation>
    </message>
    <message>
        <source>the server did not answer with a stream of events; check the provider&apos;s address</source>
        <translation>服务器没有返回事件流；请检查提供商的地址</translation>
    </message>
    <message>
        <source>No model is set up yet.</source>
        <translation>还没有设置模型。</translation>
    </message>
    <message>
        <source>%1 is running at %2 but has no model. Download one in it, or open Graft&apos;s window to do so.</source>
        <translation>%1 正在 %2 上运行，但没有模型。请在其中下载一个，或打开 Graft 窗口来下载。</translation>
    </message>
    <message>
        <source>%1 is running at %2. To use it, pass:</source>
        <translation>%1 正在 %2 上运行。要使用它，请传入：</translation>
    </message>
    <message>
        <source>To work with no key, start Ollama or a llama.cpp server.</source>
        <translation>如果不想使用密钥，请启动 Ollama 或 llama.cpp 服务器。</translation>
    </message>
    <message>
        <source>To use a provider, set DEEPSEEK_API_KEY, ANTHROPIC_API_KEY or OPENAI_API_KEY, or enter a key in Graft&apos;s window.</source>
        <translation>要使用提供商，请设置 DEEPSEEK_API_KEY、ANTHROPIC_API_KEY 或 OPENAI_API_KEY，或在 Graft 窗口中输入密钥。</translation>
    </message>
    <message>
        <source>%1 needs the wire &quot;%2&quot;, which no plugin provides.</source>
        <translation>%1 需要协议“%2”，但没有插件提供它。</translation>
    </message>
    <message>
        <source>Carry out this plan?</source>
        <translation>执行此计划？</translation>
    </message>
    <message>
        <source>Usage:</source>
        <translation>用法：</translation>
    </message>
    <message>
        <source>a package&apos;s name begins with a small letter, and has only those, digits, dots and dashes</source>
        <translation>包名须以小写字母开头，且只含小写字母、数字、点和连字符</translation>
    </message>
    <message>
        <source>%1 is not empty</source>
        <translation>%1 不是空的</translation>
    </message>
    <message>
        <source>Made %1. To try it, run this in that folder:
</source>
        <translation>已创建 %1。要试用，请在该文件夹中运行：
</translation>
    </message>
    <message>
        <source>FOLDER [--native]</source>
        <translation>FOLDER [--native]</translation>
    </message>
    <message>
        <source>Write it in C++, with a half in the window.</source>
        <translation>用 C++ 编写，并带有窗口端的部分。</translation>
    </message>
    <message>
        <source>Usage: graft profile list
       graft profile create | use | remove NAME
       graft profile copy | rename NAME NEW-NAME</source>
        <translation>用法：graft profile list
      graft profile create | use | remove NAME
      graft profile copy | rename NAME NEW-NAME</translation>
    </message>
    <message>
        <source>there is no profile &quot;%1&quot;</source>
        <translation>没有配置方案“%1”</translation>
    </message>
    <message>
        <source>a profile&apos;s name is one line of at most %1 characters, with no dash before it and no spaces around it</source>
        <translation>配置方案的名称须为一行，最多 %1 个字符，不能以连字符开头，首尾不能有空格</translation>
    </message>
    <message>
        <source>there is already a profile &quot;%1&quot;</source>
        <translation>已存在配置方案“%1”</translation>
    </message>
    <message>
        <source>the default profile cannot be renamed or removed</source>
        <translation>默认配置方案不能重命名或移除</translation>
    </message>
    <message>
        <source>the profile &quot;%1&quot; is in use: switch its windows to another, and let its turns end</source>
        <translation>配置方案“%1”正在使用：请将其窗口切换到其他方案，并等待进行中的对话结束</translation>
    </message>
    <message>
        <source>a host for this profile is already running</source>
        <translation>此配置方案的宿主已在运行</translation>
    </message>
    <message>
        <source>The turn was ended because the model made the same calls (%1) %2 times over, with the same results. Tell it what to try instead.</source>
        <translation>模型重复了 %2 次相同的调用（%1）且结果相同，因此本轮已结束。请告诉它改用什么办法。</translation>
    </message>
    <message>
        <source>remindAfter must be at least 2, and stopAfter more than that</source>
        <translation>remindAfter 不能小于 2，stopAfter 必须比它大</translation>
    </message>
    <message>
        <source>Permission</source>
        <translation>权限</translation>
    </message>
    <message>
        <source>Default permission</source>
        <translation>默认权限</translation>
    </message>
    <message>
        <source>cannot undo a command&apos;s change to %1</source>
        <translation>无法撤销命令对 %1 的更改</translation>
    </message>
    <message>
        <source>Landlock is switched off, or older than that of Linux 6.2.</source>
        <translation>Landlock 已关闭，或版本低于 Linux 6.2 中的版本。</translation>
    </message>
    <message>
        <source>%1 does not work here (%2).</source>
        <translation>%1 在这里无法工作（%2）。</translation>
    </message>
    <message>
        <source>Commands see the list of processes and the names of all files, can change the modes and times of your files, and have no loopback network. Changes to git hooks and settings are undone afterwards, not prevented.</source>
        <translation>命令能看到进程列表和所有文件名，能修改你的文件的权限和时间，且没有回环网络。对 git 钩子和设置的更改只能事后撤销，无法事先阻止。</translation>
    </message>
    <message>
        <source>Commands have no shared memory and no pseudo-terminals, which Python&apos;s multiprocessing and programs like expect need.</source>
        <translation>命令没有共享内存和伪终端，而 Python 的 multiprocessing 和 expect 等程序需要它们。</translation>
    </message>
    <message>
        <source>Before Linux 6.12, commands can send signals to your other programs.</source>
        <translation>在 Linux 6.12 之前，命令可以向你的其他程序发送信号。</translation>
    </message>
    <message>
        <source>Commands cannot use Unix sockets, even among themselves.</source>
        <translation>命令无法使用 Unix 套接字，彼此之间也不行。</translation>
    </message>
    <message>
        <source>cannot write %1</source>
        <translation>无法写入 %1</translation>
    </message>
    <message>
        <source>User</source>
        <translation>用户</translation>
    </message>
    <message>
        <source>A title has from 1 to %1 bytes.</source>
        <translation>标题的长度须为 1 到 %1 字节。</translation>
    </message>
    <message>
        <source>there is no session %1</source>
        <translation>没有会话 %1</translation>
    </message>
    <message>
        <source>Usage: graft session list [--archived] [--json]
       graft session search [--json] WORD…
       graft session export [--json] ID
       graft session rename ID TITLE
       graft session fork | archive | restore | remove ID</source>
        <translation>用法：graft session list [--archived] [--json]
      graft session search [--json] WORD…
      graft session export [--json] ID
      graft session rename ID TITLE
      graft session fork | archive | restore | remove ID</translation>
    </message>
    <message>
        <source>Print one JSON value a line.</source>
        <translation>每行输出一个 JSON 值。</translation>
    </message>
    <message>
        <source>List the archived sessions.</source>
        <translation>列出已归档的会话。</translation>
    </message>
    <message>
        <source>the record of session %1 is damaged: %2</source>
        <translation>会话 %1 的记录已损坏：%2</translation>
    </message>
    <message>
        <source>%1 was written by a newer Graft (format %2); update Graft to open it</source>
        <translation>%1 由更新版本的 Graft 写入（格式 %2）；请更新 Graft 后再打开</translation>
    </message>
    <message>
        <source>there is no finished turn to fork from</source>
        <translation>没有已完成的轮次可供分叉</translation>
    </message>
    <message>
        <source>a search is limited to %1 bytes</source>
        <translation>搜索内容不能超过 %1 字节</translation>
    </message>
    <message>
        <source>A session cannot be rewound while a turn runs. Stop the turn first.</source>
        <translation>本轮进行中，无法回退会话。请先停止本轮。</translation>
    </message>
    <message>
        <source>The session cannot be saved: %1. Free some space or repair the file; Graft keeps trying.</source>
        <translation>无法保存会话：%1。请释放空间或修复文件；Graft 会继续重试。</translation>
    </message>
    <message>
        <source>the last events of session %1 were not saved</source>
        <translation>会话 %1 最后的事件未能保存</translation>
    </message>
    <message>
        <source>&quot;%1&quot; is not the id of a session</source>
        <translation>“%1”不是会话 ID</translation>
    </message>
    <message>
        <source>%1 (fork)</source>
        <translation>%1（分叉）</translation>
    </message>
    <message>
        <source>The session is still in use, so it was not deleted.</source>
        <translation>会话仍在使用，因此没有删除。</translation>
    </message>
    <message>
        <source>This session is open in another Graft process. Quit that Graft first, or use another session.</source>
        <translation>此会话已在另一个 Graft 进程中打开。请先退出那个 Graft，或使用其他会话。</translation>
    </message>
    <message>
        <source>a setting needs a section</source>
        <translation>设置必须属于某个分区</translation>
    </message>
    <message>
        <source>A saved setting of %1 is ignored. %2</source>
        <translation>已忽略 %1 中保存的一项设置。%2</translation>
    </message>
    <message>
        <source>No plugin that keeps secrets is loaded.</source>
        <translation>没有加载用于保存机密的插件。</translation>
    </message>
    <message>
        <source>its front matter has no closing --- line</source>
        <translation>其 front matter 缺少结尾的 --- 行</translation>
    </message>
    <message>
        <source>a link leads out of the project to something that is not a skill</source>
        <translation>有链接指向项目之外，且目标不是技能</translation>
    </message>
    <message>
        <source>it is not text</source>
        <translation>它不是文本</translation>
    </message>
    <message>
        <source>it has no description in its front matter</source>
        <translation>其 front matter 中没有 description</translation>
    </message>
    <message>
        <source>it is empty</source>
        <translation>它是空的</translation>
    </message>
    <message>
        <source>it needs a name with a letter or digit</source>
        <translation>其名称至少要有一个字母或数字</translation>
    </message>
    <message>
        <source>the folder cannot be read</source>
        <translation>无法读取该文件夹</translation>
    </message>
    <message>
        <source>only its first %1 entries are read</source>
        <translation>只读取了前 %1 项</translation>
    </message>
    <message>
        <source>it has no SKILL.md</source>
        <translation>其中没有 SKILL.md</translation>
    </message>
    <message>
        <source>the skills before it already have %1 MiB</source>
        <translation>排在它之前的技能已有 %1 MiB</translation>
    </message>
    <message>
        <source>%1 has the same name</source>
        <translation>与 %1 同名</translation>
    </message>
    <message>
        <source>the skill %1 was skipped: %2</source>
        <translation>已跳过技能 %1：%2</translation>
    </message>
    <message>
        <source>It runs with all of your rights.</source>
        <translation>它将以你的全部权限运行。</translation>
    </message>
    <message>
        <source>It can reach any host, this machine included. Its files stay confined.</source>
        <translation>它可以访问任何主机，包括本机。文件访问仍受限制。</translation>
    </message>
    <message>
        <source>It may change %1.</source>
        <translation>它可以更改 %1。</translation>
    </message>
    <message>
        <source>It may read %1.</source>
        <translation>它可以读取 %1。</translation>
    </message>
    <message>
        <source>All else stays confined.</source>
        <translation>其余仍受限制。</translation>
    </message>
    <message>
        <source>Files there can make programs run outside the sandbox.</source>
        <translation>那里的文件可以让程序在沙箱外运行。</translation>
    </message>
    <message>
        <source>That may hold secrets.</source>
        <translation>那里可能含有机密。</translation>
    </message>
    <message>
        <source>Git will refuse to run until you trust this folder, which has hooks or helpers.</source>
        <translation>此文件夹带有钩子或辅助程序，在你信任它之前，git 会拒绝运行。</translation>
    </message>
    <message>
        <source>If it runs git, this folder&apos;s hooks and helpers get the same access.</source>
        <translation>如果它运行 git，此文件夹的钩子和辅助程序也会获得同样的权限。</translation>
    </message>
    <message>
        <source>Nothing keeps this shell from writing.</source>
        <translation>没有任何机制能阻止此 shell 写入。</translation>
    </message>
    <message>
        <source>This machine has no working sandbox; &quot;graft doctor&quot; says why.</source>
        <translation>本机没有可用的沙箱；原因见“graft doctor”。</translation>
    </message>
    <message>
        <source>To read a page on %1</source>
        <translation>为了读取 %1 上的网页</translation>
    </message>
    <message>
        <source>To follow a redirect to %1 from %2</source>
        <translation>为了跟随从 %2 到 %1 的重定向</translation>
    </message>
    <message>
        <source>Only %1 is allowed. It sees this whole address.</source>
        <translation>仅允许 %1。它会看到完整的地址。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; cannot name a tool: use up to 64 letters, digits, _ and -</source>
        <translation>“%1”不能用作工具名：请使用不超过 64 个字母、数字、_ 和 -</translation>
    </message>
    <message>
        <source>the parameters of the tool %1 are not a JSON object</source>
        <translation>工具 %1 的参数不是 JSON 对象</translation>
    </message>
    <message>
        <source>%1 is not an absolute path</source>
        <translation>%1 不是绝对路径</translation>
    </message>
    <message>
        <source>Most steps</source>
        <translation>最多步数</translation>
    </message>
    <message>
        <source>A step is one request to the model.</source>
        <translation>向模型请求一次为一步。</translation>
    </message>
    <message>
        <source>Highest cost</source>
        <translation>最高费用</translation>
    </message>
    <message>
        <source>In US dollars, estimated from the model&apos;s prices.</source>
        <translation>以美元计，根据模型价格估算。</translation>
    </message>
    <message>
        <source>Limits of a turn</source>
        <translation>每轮的上限</translation>
    </message>
    <message>
        <source>A turn that reaches one ends, and goes on when you send a message.</source>
        <translation>达到任一上限时本轮结束，发送消息即可继续。</translation>
    </message>
    <message>
        <source>The turn was ended at its limit of %1 steps. Send a message to go on, or raise the limit in Settings.</source>
        <translation>本轮已达到 %1 步的上限而结束。发送消息即可继续，也可以在设置中提高上限。</translation>
    </message>
    <message>
        <source>The turn was ended after about %1 US dollars; its limit is %2. Send a message to go on, or raise the limit in Settings.</source>
        <translation>本轮已花费约 %1 美元，上限为 %2，因此已结束。发送消息即可继续，也可以在设置中提高上限。</translation>
    </message>
    <message>
        <source>maxSteps and maxCost must be more than 0</source>
        <translation>maxSteps 和 maxCost 必须大于 0</translation>
    </message>
    <message>
        <source>privateHosts takes HOST or HOST:PORT, not &quot;%1&quot;</source>
        <translation>privateHosts 的格式为 HOST 或 HOST:PORT，而不是“%1”</translation>
    </message>
    <message>
        <source>Web search with Brave</source>
        <translation>用 Brave 搜索网页</translation>
    </message>
    <message>
        <source>The agent can search the web once this or SearXNG is set up. Brave sees its queries.</source>
        <translation>设置好此项或 SearXNG 后，智能体即可搜索网页。Brave 会看到它的搜索词。</translation>
    </message>
    <message>
        <source>Brave Search API key</source>
        <translation>Brave Search API 密钥</translation>
    </message>
    <message>
        <source>It is saved once a search with it works.</source>
        <translation>试搜成功后才会保存。</translation>
    </message>
    <message>
        <source>Check the key, and that the query has at most 50 words.</source>
        <translation>请检查密钥，并确认搜索词不超过 50 个词。</translation>
    </message>
    <message>
        <source>The key&apos;s rate or quota is used up.</source>
        <translation>此密钥的速率或配额已用尽。</translation>
    </message>
    <message>
        <source>Web search with SearXNG</source>
        <translation>用 SearXNG 搜索网页</translation>
    </message>
    <message>
        <source>Used if there is no key for Brave. The server sees the agent&apos;s queries.</source>
        <translation>没有 Brave 密钥时使用。该服务器会看到智能体的搜索词。</translation>
    </message>
    <message>
        <source>SearXNG address</source>
        <translation>SearXNG 地址</translation>
    </message>
    <message>
        <source>Add json to search.formats in its settings.yml.</source>
        <translation>请在其 settings.yml 的 search.formats 中加入 json。</translation>
    </message>
    <message>
        <source>SearXNG found nothing, and some of its engines failed: %1</source>
        <translation>SearXNG 没有找到结果，且部分引擎出错：%1</translation>
    </message>
    <message>
        <source>No plugin that fetches pages is loaded.</source>
        <translation>没有加载用于获取网页的插件。</translation>
    </message>
    <message>
        <source>No search provider is set up.</source>
        <translation>还没有设置搜索提供商。</translation>
    </message>
    <message>
        <source>%1 took more than %2 ms.</source>
        <translation>%1 的用时超过了 %2 毫秒。</translation>
    </message>
    <message>
        <source>Close</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>All that is asked</source>
        <translation>请求的全部内容</translation>
    </message>
    <message>
        <source>There is more than fits here.</source>
        <translation>内容较多，这里显示不下。</translation>
    </message>
    <message>
        <source>Read it all</source>
        <translation>查看全部</translation>
    </message>
    <message>
        <source>Attach images, or files of up to %1 MiB (%2)</source>
        <translation>附加图片，或不超过 %1 MiB 的文件（%2）</translation>
    </message>
    <message>
        <source>Attach files</source>
        <translation>附加文件</translation>
    </message>
    <message>
        <source>Session</source>
        <translation>会话</translation>
    </message>
    <message>
        <source>Attachments</source>
        <translation>附件</translation>
    </message>
    <message>
        <source>Attaching…</source>
        <translation>正在附加…</translation>
    </message>
    <message>
        <source>A copy</source>
        <translation>副本</translation>
    </message>
    <message>
        <source>In the workspace</source>
        <translation>位于工作区</translation>
    </message>
    <message>
        <source>Pasted text</source>
        <translation>粘贴的文本</translation>
    </message>
    <message>
        <source>Attachment</source>
        <translation>附件</translation>
    </message>
    <message>
        <source>%1 cannot see images, and would get only your words. Choose a model that can.</source>
        <translation>%1 无法查看图片，只会收到你的文字。请选择支持图片的模型。</translation>
    </message>
    <message>
        <source>it is a folder outside the workspace</source>
        <translation>它是工作区之外的文件夹</translation>
    </message>
    <message>
        <source>it is a pipe, a socket or a device</source>
        <translation>它是管道、套接字或设备</translation>
    </message>
    <message>
        <source>Pasted image</source>
        <translation>粘贴的图片</translation>
    </message>
    <message>
        <source>a message takes at most %1 attachments</source>
        <translation>一条消息最多带 %1 个附件</translation>
    </message>
    <message>
        <source>it is over the limit of %1 MiB</source>
        <translation>它超过了 %1 MiB 的上限</translation>
    </message>
    <message>
        <source>%1 was not attached: %2.</source>
        <translation>未能附加 %1：%2。</translation>
    </message>
    <message>
        <source>Too many images are waiting. Send these once the model has taken the others.</source>
        <translation>等待中的图片太多。请等模型收下其他图片后再发送这些。</translation>
    </message>
    <message>
        <source>Completions</source>
        <translation>补全</translation>
    </message>
    <message>
        <source>Composer</source>
        <translation>输入框</translation>
    </message>
    <message>
        <source>Enter during a turn</source>
        <translation>本轮进行中按 Enter</translation>
    </message>
    <message>
        <source>Alt+Enter does the other.</source>
        <translation>Alt+Enter 执行另一种操作。</translation>
    </message>
    <message>
        <source>Steers the agent at its next step</source>
        <translation>在下一步引导智能体</translation>
    </message>
    <message>
        <source>Queues the message for the next turn</source>
        <translation>将消息排队到下一轮</translation>
    </message>
    <message>
        <source>Describe a task. Type @ for files and / for commands</source>
        <translation>描述任务。输入 @ 引用文件，输入 / 使用命令</translation>
    </message>
    <message>
        <source>Queue a message for the next turn</source>
        <translation>为下一轮排队一条消息</translation>
    </message>
    <message>
        <source>Go to a file by name</source>
        <translation>按名称跳转到文件</translation>
    </message>
    <message>
        <source>This folder has no files.</source>
        <translation>此文件夹中没有文件。</translation>
    </message>
    <message>
        <source>Files</source>
        <translation>文件</translation>
    </message>
    <message>
        <source>Go to file</source>
        <translation>跳转到文件</translation>
    </message>
    <message>
        <source>Show the files</source>
        <translation>显示文件</translation>
    </message>
    <message>
        <source>Workspace files</source>
        <translation>工作区文件</translation>
    </message>
    <message>
        <source>Mention in message</source>
        <translation>在消息中引用</translation>
    </message>
    <message>
        <source>Copy the path</source>
        <translation>复制路径</translation>
    </message>
    <message>
        <source>The files cannot be listed</source>
        <translation>无法列出文件</translation>
    </message>
    <message>
        <source>There are more. Find one with Ctrl+P.</source>
        <translation>还有更多文件，可按 Ctrl+P 查找。</translation>
    </message>
    <message>
        <source>Empty</source>
        <translation>空</translation>
    </message>
    <message>
        <source>This folder is empty</source>
        <translation>此文件夹是空的</translation>
    </message>
    <message>
        <source>Files appear here as they are made.</source>
        <translation>新建的文件会显示在这里。</translation>
    </message>
    <message>
        <source>Text of %1</source>
        <translation>%1 的内容</translation>
    </message>
    <message>
        <source>File viewer</source>
        <translation>文件查看器</translation>
    </message>
    <message>
        <source>Find in the file</source>
        <translation>在文件中查找</translation>
    </message>
    <message>
        <source>Find</source>
        <translation>查找</translation>
    </message>
    <message>
        <source>Copy the text</source>
        <translation>复制文本</translation>
    </message>
    <message>
        <source>Earlier part</source>
        <translation>上一部分</translation>
    </message>
    <message>
        <source>Later part</source>
        <translation>下一部分</translation>
    </message>
    <message>
        <source>Close the file</source>
        <translation>关闭文件</translation>
    </message>
    <message>
        <source>This file cannot be shown</source>
        <translation>无法显示此文件</translation>
    </message>
    <message>
        <source>This file is empty</source>
        <translation>此文件是空的</translation>
    </message>
    <message>
        <source>This file is not text</source>
        <translation>此文件不是文本</translation>
    </message>
    <message>
        <source>Part %1 of %2</source>
        <translation>第 %1 部分，共 %2 部分</translation>
    </message>
    <message>
        <source>No matches</source>
        <translation>没有匹配项</translation>
    </message>
    <message>
        <source>Close find</source>
        <translation>关闭查找</translation>
    </message>
    <message>
        <source>Find in conversation</source>
        <translation>在对话中查找</translation>
    </message>
    <message>
        <source>%L1 of %L2</source>
        <translation>%L1 / %L2</translation>
    </message>
    <message>
        <source>Previous match</source>
        <translation>上一个匹配项</translation>
    </message>
    <message>
        <source>Next match</source>
        <translation>下一个匹配项</translation>
    </message>
    <message>
        <source>This folder is too large to list whole. Type any other path in full.</source>
        <translation>此文件夹太大，无法全部列出。其他路径请完整输入。</translation>
    </message>
    <message>
        <source>No file or folder matches.</source>
        <translation>没有匹配的文件或文件夹。</translation>
    </message>
    <message>
        <source>Listing the files…</source>
        <translation>正在列出文件…</translation>
    </message>
    <message>
        <source>Add a provider…</source>
        <translation>添加提供商…</translation>
    </message>
    <message>
        <source>Choose a model</source>
        <translation>选择模型</translation>
    </message>
    <message>
        <source>Choose the effort</source>
        <translation>选择推理强度</translation>
    </message>
    <message>
        <source>Choose a model (Ctrl+M)</source>
        <translation>选择模型（Ctrl+M）</translation>
    </message>
    <message>
        <source>How long the model reasons</source>
        <translation>模型推理的时长</translation>
    </message>
    <message>
        <source>Effort: %1</source>
        <translation>推理强度：%1</translation>
    </message>
    <message>
        <source>Jump to a message</source>
        <translation>跳转到消息</translation>
    </message>
    <message>
        <source>There are no messages yet.</source>
        <translation>暂无消息。</translation>
    </message>
    <message>
        <source>Outline</source>
        <translation>大纲</translation>
    </message>
    <message>
        <source>Outline (%1)</source>
        <translation>大纲（%1）</translation>
    </message>
    <message>
        <source>Jump to a message…</source>
        <translation>跳转到消息…</translation>
    </message>
    <message>
        <source>Go to the previous turn</source>
        <translation>转到上一轮</translation>
    </message>
    <message>
        <source>Go to the next turn</source>
        <translation>转到下一轮</translation>
    </message>
    <message>
        <source>Go to the first message</source>
        <translation>转到第一条消息</translation>
    </message>
    <message>
        <source>Go to the latest message</source>
        <translation>转到最新消息</translation>
    </message>
    <message>
        <source>Choose what the agent may do</source>
        <translation>选择智能体的权限</translation>
    </message>
    <message>
        <source>An image</source>
        <translation>一张图片</translation>
    </message>
    <message>
        <source>Steer now</source>
        <translation>立即引导</translation>
    </message>
    <message>
        <source>Send now</source>
        <translation>立即发送</translation>
    </message>
    <message>
        <source>Stop what the agent is doing, and send this</source>
        <translation>停止智能体当前的工作，并发送这条消息</translation>
    </message>
    <message>
        <source>Give this to the agent at its next step</source>
        <translation>在智能体的下一步把这条消息交给它</translation>
    </message>
    <message>
        <source>Start a turn with this</source>
        <translation>用这条消息开始新的一轮</translation>
    </message>
    <message>
        <source>Remove from the queue</source>
        <translation>从队列中移除</translation>
    </message>
    <message>
        <source>Add a provider</source>
        <translation>添加提供商</translation>
    </message>
    <message>
        <source>Show the plan&apos;s steps</source>
        <translation>显示计划的步骤</translation>
    </message>
    <message>
        <source>Started</source>
        <translation>已启动</translation>
    </message>
    <message>
        <source>in the background</source>
        <translation>在后台</translation>
    </message>
    <message>
        <source>Command</source>
        <translation>命令</translation>
    </message>
    <message>
        <source>List jobs</source>
        <translation>列出任务</translation>
    </message>
    <message>
        <source>Stop job</source>
        <translation>停止任务</translation>
    </message>
    <message>
        <source>Check job</source>
        <translation>查看任务</translation>
    </message>
    <message>
        <source>finished</source>
        <translation>已结束</translation>
    </message>
    <message numerus="yes">
        <source>%n line(s)</source>
        <translation>
            <numerusform>%n 行</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n file(s)</source>
        <translation>
            <numerusform>%n 个文件</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n match(es)</source>
        <translation>
            <numerusform>%n 处匹配</numerusform>
        </translation>
    </message>
    <message>
        <source>Skill</source>
        <translation>技能</translation>
    </message>
    <message>
        <source>The session was not forked</source>
        <translation>会话未能分叉</translation>
    </message>
    <message>
        <source>Copy message</source>
        <translation>复制消息</translation>
    </message>
    <message>
        <source>Copy answer</source>
        <translation>复制回答</translation>
    </message>
    <message>
        <source>Fork from here</source>
        <translation>从这里分叉</translation>
    </message>
    <message>
        <source>This part of the session cannot be read. %1</source>
        <translation>无法读取会话的这一部分。%1</translation>
    </message>
    <message>
        <source>%1 · %2 tokens/s</source>
        <translation>%1 · %2 token/秒</translation>
    </message>
    <message>
        <source>Note to the model from %1</source>
        <translation>%1 给模型的提示</translation>
    </message>
    <message>
        <source>Context and cost</source>
        <translation>上下文和费用</translation>
    </message>
    <message>
        <source>Tokens sent</source>
        <translation>发送的 token</translation>
    </message>
    <message>
        <source>%1 (%2%)</source>
        <translation>%1（%2%）</translation>
    </message>
    <message>
        <source>Tokens received</source>
        <translation>接收的 token</translation>
    </message>
    <message>
        <source>Cost</source>
        <translation>费用</translation>
    </message>
    <message>
        <source>No price is known</source>
        <translation>价格未知</translation>
    </message>
    <message>
        <source>Compact now</source>
        <translation>立即压缩</translation>
    </message>
    <message>
        <source>Replace the older part of the conversation with a summary</source>
        <translation>用摘要替换对话中较早的部分</translation>
    </message>
    <message>
        <source>Context</source>
        <translation>上下文</translation>
    </message>
    <message>
        <source>The next request takes about %1 of %2 tokens.</source>
        <translation>下一次请求约占 %2 token 中的 %1。</translation>
    </message>
    <message>
        <source>System prompt</source>
        <translation>系统提示词</translation>
    </message>
    <message>
        <source>Measuring…</source>
        <translation>正在统计…</translation>
    </message>
    <message>
        <source>%1% cached</source>
        <translation>缓存命中 %1%</translation>
    </message>
    <message>
        <source>The context holds %1 tokens. Click for the details.</source>
        <translation>上下文中有 %1 token。点击查看详情。</translation>
    </message>
    <message>
        <source>Show less</source>
        <translation>收起</translation>
    </message>
    <message>
        <source>Show all</source>
        <translation>显示全部</translation>
    </message>
    <message numerus="yes">
        <source>Show %n more lines</source>
        <translation>
            <numerusform>再显示 %n 行</numerusform>
        </translation>
    </message>
    <message>
        <source>Copy all</source>
        <translation>全部复制</translation>
    </message>
    <message>
        <source>cannot delete %1: %2</source>
        <translation>无法删除 %1：%2</translation>
    </message>
    <message>
        <source>%1 is among the paths that Graft keeps private, such as credentials</source>
        <translation>%1 属于 Graft 保密的路径（如凭据）</translation>
    </message>
    <message>
        <source>there is no file %1</source>
        <translation>没有文件 %1</translation>
    </message>
    <message>
        <source>%1 is a folder</source>
        <translation>%1 是文件夹</translation>
    </message>
    <message>
        <source>%1 is a pipe, a socket or a device</source>
        <translation>%1 是管道、套接字或设备</translation>
    </message>
    <message>
        <source>cannot read %1</source>
        <translation>无法读取 %1</translation>
    </message>
    <message>
        <source>%1 is over the limit of %2 MiB for an image</source>
        <translation>%1 超过了图片 %2 MiB 的上限</translation>
    </message>
    <message>
        <source>Rewind</source>
        <translation>回退</translation>
    </message>
    <message>
        <source>Undo of %1</source>
        <translation>撤销 %1</translation>
    </message>
    <message>
        <source>A turn without words</source>
        <translation>没有文字的一轮</translation>
    </message>
    <message>
        <source>Undo this file</source>
        <translation>撤销此文件的更改</translation>
    </message>
    <message>
        <source>This turn</source>
        <translation>本轮</translation>
    </message>
    <message>
        <source>Changes of: %1</source>
        <translation>更改范围：%1</translation>
    </message>
    <message>
        <source>The changes cannot be read</source>
        <translation>无法读取更改</translation>
    </message>
    <message>
        <source>Undo this rewind</source>
        <translation>撤销这次回退</translation>
    </message>
    <message>
        <source>Rewind this turn</source>
        <translation>回退本轮</translation>
    </message>
    <message>
        <source>The files that the agent changes, also by commands, will be listed here.</source>
        <translation>智能体更改的文件（包括通过命令更改的）会列在这里。</translation>
    </message>
    <message>
        <source>No file changed</source>
        <translation>没有文件被更改</translation>
    </message>
    <message>
        <source>Earlier turns and the whole session are in the list above.</source>
        <translation>可在上方列表中查看之前的轮次和整个会话。</translation>
    </message>
    <message>
        <source>Whole session</source>
        <translation>整个会话</translation>
    </message>
    <message>
        <source>All turns…</source>
        <translation>所有轮次…</translation>
    </message>
    <message>
        <source>Find a turn</source>
        <translation>查找轮次</translation>
    </message>
    <message>
        <source>Open the file</source>
        <translation>打开文件</translation>
    </message>
    <message>
        <source>Changed files</source>
        <translation>已更改的文件</translation>
    </message>
    <message>
        <source>Show changes</source>
        <translation>显示更改</translation>
    </message>
    <message>
        <source>No commits yet</source>
        <translation>还没有提交</translation>
    </message>
    <message>
        <source>Level with %1</source>
        <translation>与 %1 一致</translation>
    </message>
    <message>
        <source>%1 ahead of and %2 behind %3</source>
        <translation>比 %3 领先 %1 个提交，落后 %2 个</translation>
    </message>
    <message>
        <source>Refresh</source>
        <translation>刷新</translation>
    </message>
    <message>
        <source>The repository cannot be read</source>
        <translation>无法读取仓库</translation>
    </message>
    <message>
        <source>Not a repository</source>
        <translation>不是 git 仓库</translation>
    </message>
    <message>
        <source>Detached at %1</source>
        <translation>分离于 %1</translation>
    </message>
    <message>
        <source>Nothing to commit</source>
        <translation>没有可提交的内容</translation>
    </message>
    <message>
        <source>Git</source>
        <translation>Git</translation>
    </message>
    <message>
        <source>Show git status</source>
        <translation>显示 git 状态</translation>
    </message>
    <message>
        <source>The message was sent again.</source>
        <translation>消息已重新发送。</translation>
    </message>
    <message>
        <source>The rewind was undone.</source>
        <translation>已撤销回退。</translation>
    </message>
    <message>
        <source>The chat was rewound.</source>
        <translation>对话已回退。</translation>
    </message>
    <message numerus="yes">
        <source>Restored %n file(s).</source>
        <translation>
            <numerusform>已恢复 %n 个文件。</numerusform>
        </translation>
    </message>
    <message>
        <source>No file was restored.</source>
        <translation>没有恢复任何文件。</translation>
    </message>
    <message numerus="yes">
        <source>Skipped %n file(s).</source>
        <translation>
            <numerusform>已跳过 %n 个文件。</numerusform>
        </translation>
    </message>
    <message>
        <source>Looking at the files…</source>
        <translation>正在检查文件…</translation>
    </message>
    <message>
        <source>Redo</source>
        <translation>重做</translation>
    </message>
    <message>
        <source>Undo</source>
        <translation>撤销</translation>
    </message>
    <message>
        <source>That did not work</source>
        <translation>操作未成功</translation>
    </message>
    <message>
        <source>Edit and send again</source>
        <translation>编辑并重新发送</translation>
    </message>
    <message>
        <source>Rewind to here</source>
        <translation>回退到这里</translation>
    </message>
    <message>
        <source>Regenerate</source>
        <translation>重新生成</translation>
    </message>
    <message>
        <source>Regenerate the last answer</source>
        <translation>重新生成最后的回答</translation>
    </message>
    <message>
        <source>Edit the last message</source>
        <translation>编辑最后一条消息</translation>
    </message>
    <message>
        <source>Rewind to the last message</source>
        <translation>回退到最后一条消息</translation>
    </message>
    <message>
        <source>Undo the last rewind</source>
        <translation>撤销上一次回退</translation>
    </message>
    <message>
        <source>Send again</source>
        <translation>重新发送</translation>
    </message>
    <message>
        <source>Answer this message again?</source>
        <translation>重新回答这条消息？</translation>
    </message>
    <message>
        <source>Undo the changes to this file?</source>
        <translation>撤销对此文件的更改？</translation>
    </message>
    <message>
        <source>Undo this rewind?</source>
        <translation>撤销这次回退？</translation>
    </message>
    <message>
        <source>Rewind to before this turn?</source>
        <translation>回退到本轮之前？</translation>
    </message>
    <message>
        <source>Rewind to before this message?</source>
        <translation>回退到这条消息之前？</translation>
    </message>
    <message>
        <source>Files with no copy stay as they are.</source>
        <translation>没有副本的文件将保持原样。</translation>
    </message>
    <message>
        <source>What commands did to ignored files, to git or outside the folder is not undone.</source>
        <translation>命令对被忽略的文件、git 或文件夹之外所做的更改不会撤销。</translation>
    </message>
    <message>
        <source>The running turn will be stopped.</source>
        <translation>正在进行的一轮将被停止。</translation>
    </message>
    <message>
        <source>You can undo this afterwards.</source>
        <translation>之后可以撤销此操作。</translation>
    </message>
    <message>
        <source>Edited message</source>
        <translation>编辑后的消息</translation>
    </message>
    <message numerus="yes">
        <source>%n attachment(s) will be sent with it.</source>
        <translation>
            <numerusform>将一并发送 %n 个附件。</numerusform>
        </translation>
    </message>
    <message>
        <source>Restore the files</source>
        <translation>恢复文件</translation>
    </message>
    <message numerus="yes">
        <source>Also overwrite %n file(s) that you or someone else may have changed</source>
        <translation>
            <numerusform>同时覆盖 %n 个可能被你或他人改过的文件</numerusform>
        </translation>
    </message>
    <message>
        <source>No file will change.</source>
        <translation>不会有文件被更改。</translation>
    </message>
    <message>
        <source>Rewind the chat</source>
        <translation>回退对话</translation>
    </message>
    <message>
        <source>Files to restore</source>
        <translation>要恢复的文件</translation>
    </message>
    <message>
        <source>no copy</source>
        <translation>没有副本</translation>
    </message>
    <message>
        <source>may be yours</source>
        <translation>可能是你改的</translation>
    </message>
    <message>
        <source>undone</source>
        <translation>已撤销</translation>
    </message>
    <message>
        <source>changed since</source>
        <translation>之后又有改动</translation>
    </message>
    <message>
        <source>will be deleted</source>
        <translation>将被删除</translation>
    </message>
    <message>
        <source>deleted</source>
        <translation>已删除</translation>
    </message>
    <message>
        <source>will return</source>
        <translation>将被恢复</translation>
    </message>
    <message>
        <source>new</source>
        <translation>新增</translation>
    </message>
    <message numerus="yes">
        <source>%n more file(s) are not listed.</source>
        <translation>
            <numerusform>另有 %n 个文件未列出。</numerusform>
        </translation>
    </message>
    <message>
        <source>Diff</source>
        <translation>差异</translation>
    </message>
    <message>
        <source>The diff cannot be shown</source>
        <translation>无法显示差异</translation>
    </message>
    <message>
        <source>No lines to show</source>
        <translation>没有可显示的行</translation>
    </message>
    <message>
        <source>each limit must be at least 1, and maxFileMiB at most 512</source>
        <translation>每项上限都不能小于 1，且 maxFileMiB 不能大于 512</translation>
    </message>
    <message>
        <source>it cannot be written</source>
        <translation>无法写入</translation>
    </message>
    <message>
        <source>the saved copy is damaged</source>
        <translation>保存的副本已损坏</translation>
    </message>
    <message>
        <source>What commands change is not recorded in a home or system folder. Open a project&apos;s folder to have it recorded.</source>
        <translation>在主目录或系统文件夹中不会记录命令所做的更改。打开项目文件夹即可记录。</translation>
    </message>
    <message>
        <source>This folder has too many files, so what commands changed is missing. List the large folders in a .gitignore.</source>
        <translation>此文件夹的文件太多，因此缺少命令所做的更改。请把大文件夹写入 .gitignore。</translation>
    </message>
    <message>
        <source>Graft stopped during a turn, so its changes may be incomplete or include later ones.</source>
        <translation>Graft 在某一轮进行中退出了，该轮的更改可能不完整，或混有之后的更改。</translation>
    </message>
    <message>
        <source>Some changes could not be recorded.</source>
        <translation>部分更改未能记录。</translation>
    </message>
    <message>
        <source>Older changes were dropped to make room, and cannot be restored.</source>
        <translation>为腾出空间，较早的更改已被丢弃，无法恢复。</translation>
    </message>
    <message>
        <source>There is no copy of this file, because it is too large, private, unreadable or was ignored. It cannot be restored.</source>
        <translation>此文件过大、属于私密文件、无法读取或曾被忽略，因此没有副本，无法恢复。</translation>
    </message>
    <message>
        <source>This is a binary file.</source>
        <translation>这是二进制文件。</translation>
    </message>
    <message>
        <source>This is or was a symbolic link, whose line is its target.</source>
        <translation>这是（或曾是）符号链接，显示的一行是它的目标。</translation>
    </message>
    <message>
        <source>Its mode changed from %1 to %2.</source>
        <translation>其权限从 %1 变为 %2。</translation>
    </message>
    <message>
        <source>You, a background job or another session may have made some of this change.</source>
        <translation>其中部分更改可能来自你、后台任务或其他会话。</translation>
    </message>
    <message>
        <source>Changes cannot be recorded: %1.</source>
        <translation>无法记录更改：%1。</translation>
    </message>
    <message>
        <source>There is no longer a change to this file.</source>
        <translation>此文件已没有更改。</translation>
    </message>
    <message>
        <source>%1 was left as it is, because there is no copy of it.</source>
        <translation>%1 没有副本，因此保持原样。</translation>
    </message>
    <message>
        <source>%1 was left as it is, because it may hold someone else&apos;s changes.</source>
        <translation>%1 可能含有他人的更改，因此保持原样。</translation>
    </message>
    <message>
        <source>it cannot be removed</source>
        <translation>无法删除</translation>
    </message>
    <message>
        <source>it has just changed</source>
        <translation>它刚刚又被更改</translation>
    </message>
    <message>
        <source>%1 was not restored: %2.</source>
        <translation>未能恢复 %1：%2。</translation>
    </message>
    <message>
        <source>Its mode changed to %1.</source>
        <translation>其权限变为 %1。</translation>
    </message>
    <message>
        <source>The repository&apos;s config is too large.</source>
        <translation>仓库的配置文件过大。</translation>
    </message>
    <message>
        <source>Git took too long.</source>
        <translation>Git 用时过长。</translation>
    </message>
    <message>
        <source>Git failed: %1</source>
        <translation>Git 出错：%1</translation>
    </message>
    <message>
        <source>This is not a file that can be read.</source>
        <translation>这不是可读取的文件。</translation>
    </message>
    <message>
        <source>There is no message of yours to go back to.</source>
        <translation>没有你发送的消息可供回退。</translation>
    </message>
    <message>
        <source>There is no rewind to undo.</source>
        <translation>没有可撤销的回退。</translation>
    </message>
    <message>
        <source>The session has changed in the meantime, so nothing was rewound.</source>
        <translation>会话在此期间发生了变化，因此没有回退。</translation>
    </message>
    <message>
        <source>No file can be restored: %1.</source>
        <translation>无法恢复任何文件：%1。</translation>
    </message>
    <message>
        <source>the window opens one folder: graft [--model PROVIDER/ID] [--session ID] [DIR]</source>
        <translation>窗口只能打开一个文件夹：graft [--model PROVIDER/ID] [--session ID] [DIR]</translation>
    </message>
    <message>
        <source>Show or hide the sidebar</source>
        <translation>显示或隐藏侧边栏</translation>
    </message>
    <message>
        <source>Show or hide the side panel</source>
        <translation>显示或隐藏侧面板</translation>
    </message>
    <message>
        <source>Enter or leave full screen</source>
        <translation>进入或退出全屏</translation>
    </message>
    <message>
        <source>%1 is the shortcut of both “%2” and “%3”. It runs the first; the other is in the command palette.</source>
        <translation>%1 同时是“%2”和“%3”的快捷键。它会执行前者；后者可在命令面板中找到。</translation>
    </message>
    <message>
        <source>%1 is the shortcut of several controls on show, so it does nothing.</source>
        <translation>%1 是当前多个控件的快捷键，因此不起作用。</translation>
    </message>
    <message>
        <source>No window was opened, since %1 cannot be run.</source>
        <translation>无法运行 %1，因此没有打开窗口。</translation>
    </message>
    <message>
        <source>New window</source>
        <translation>新建窗口</translation>
    </message>
    <message>
        <source>Open in a new window</source>
        <translation>在新窗口中打开</translation>
    </message>
    <message>
        <source>Notifications</source>
        <translation>通知</translation>
    </message>
    <message>
        <source>None comes for a session that is on show in the window you are using.</source>
        <translation>你正在使用的窗口中显示的会话不会发出通知。</translation>
    </message>
    <message>
        <source>When a session waits for me</source>
        <translation>会话等我处理时</translation>
    </message>
    <message>
        <source>When a session finishes</source>
        <translation>会话完成时</translation>
    </message>
    <message>
        <source>When a session fails</source>
        <translation>会话失败时</translation>
    </message>
    <message>
        <source>Include the start of the reply or question</source>
        <translation>包含回复或问题的开头</translation>
    </message>
    <message>
        <source>Your desktop may show it on the lock screen.</source>
        <translation>桌面可能会把它显示在锁屏上。</translation>
    </message>
    <message>
        <source>Finished: %1</source>
        <translation>已完成：%1</translation>
    </message>
    <message>
        <source>Failed: %1</source>
        <translation>失败：%1</translation>
    </message>
    <message>
        <source>Waiting for you: %1</source>
        <translation>等你处理：%1</translation>
    </message>
    <message>
        <source>notifications cannot be shown: %1</source>
        <translation>无法显示通知：%1</translation>
    </message>
    <message>
        <source>there is no session bus</source>
        <translation>没有会话总线</translation>
    </message>
    <message>
        <source>Open</source>
        <translation>打开</translation>
    </message>
    <message>
        <source>Run a command</source>
        <translation>运行命令</translation>
    </message>
    <message>
        <source>In the composer</source>
        <translation>在输入框中</translation>
    </message>
    <message>
        <source>At an approval</source>
        <translation>在请求批准时</translation>
    </message>
    <message>
        <source>Send, or steer the turn</source>
        <translation>发送，或引导本轮</translation>
    </message>
    <message>
        <source>Send after the turn</source>
        <translation>本轮结束后发送</translation>
    </message>
    <message>
        <source>Break the line</source>
        <translation>换行</translation>
    </message>
    <message>
        <source>Stop the turn</source>
        <translation>停止本轮</translation>
    </message>
    <message>
        <source>Allow for this session</source>
        <translation>在本次会话中允许</translation>
    </message>
    <message>
        <source>Always allow</source>
        <translation>始终允许</translation>
    </message>
    <message>
        <source>Keyboard shortcuts</source>
        <translation>键盘快捷键</translation>
    </message>
    <message>
        <source>Command palette</source>
        <translation>命令面板</translation>
    </message>
    <message>
        <source>archived</source>
        <translation>已归档</translation>
    </message>
    <message>
        <source>Search the titles and messages of all sessions</source>
        <translation>搜索所有会话的标题和消息</translation>
    </message>
    <message>
        <source>Search sessions</source>
        <translation>搜索会话</translation>
    </message>
    <message>
        <source>Search</source>
        <translation>搜索</translation>
    </message>
    <message>
        <source>The session was not renamed: %1</source>
        <translation>会话未能重命名：%1</translation>
    </message>
    <message>
        <source>Rename the session</source>
        <translation>重命名会话</translation>
    </message>
    <message>
        <source>The session was not forked: %1</source>
        <translation>会话未能分叉：%1</translation>
    </message>
    <message>
        <source>Archived “%1”.</source>
        <translation>已归档“%1”。</translation>
    </message>
    <message>
        <source>The session was not archived: %1</source>
        <translation>会话未能归档：%1</translation>
    </message>
    <message>
        <source>The session was not restored: %1</source>
        <translation>会话未能恢复：%1</translation>
    </message>
    <message>
        <source>Its whole conversation is erased, and this cannot be undone. The files in its folder stay as they are.</source>
        <translation>整个对话将被清除，且无法撤销。其文件夹中的文件保持原样。</translation>
    </message>
    <message>
        <source>Its turn is stopped and its whole conversation erased, and this cannot be undone. The files in its folder stay as they are.</source>
        <translation>正在进行的一轮将被停止，整个对话将被清除，且无法撤销。其文件夹中的文件保持原样。</translation>
    </message>
    <message>
        <source>Delete “%1”?</source>
        <translation>删除“%1”？</translation>
    </message>
    <message>
        <source>Delete</source>
        <translation>删除</translation>
    </message>
    <message>
        <source>The session was not deleted: %1</source>
        <translation>会话未能删除：%1</translation>
    </message>
    <message>
        <source>Open an archived session</source>
        <translation>打开已归档的会话</translation>
    </message>
    <message>
        <source>No session is archived.</source>
        <translation>没有已归档的会话。</translation>
    </message>
    <message>
        <source>Session menu</source>
        <translation>会话菜单</translation>
    </message>
    <message>
        <source>Restore</source>
        <translation>恢复</translation>
    </message>
    <message>
        <source>This session is archived. A new message restores it.</source>
        <translation>此会话已归档。发送新消息即可恢复。</translation>
    </message>
    <message>
        <source>Fork the session</source>
        <translation>分叉会话</translation>
    </message>
    <message>
        <source>Archive the session</source>
        <translation>归档会话</translation>
    </message>
    <message>
        <source>Restore the session</source>
        <translation>恢复会话</translation>
    </message>
    <message>
        <source>Delete the session…</source>
        <translation>删除会话…</translation>
    </message>
    <message>
        <source>Undo archiving</source>
        <translation>撤销归档</translation>
    </message>
    <message>
        <source>Archived sessions</source>
        <translation>已归档的会话</translation>
    </message>
    <message>
        <source>Archived</source>
        <translation>已归档</translation>
    </message>
    <message>
        <source>Exported to %1</source>
        <translation>已导出到 %1</translation>
    </message>
    <message>
        <source>Export the session</source>
        <translation>导出会话</translation>
    </message>
    <message>
        <source>Markdown (*.md)</source>
        <translation>Markdown (*.md)</translation>
    </message>
    <message>
        <source>JSON Lines (*.jsonl)</source>
        <translation>JSON Lines (*.jsonl)</translation>
    </message>
    <message>
        <source>The session was not exported: %1</source>
        <translation>会话未能导出：%1</translation>
    </message>
    <message>
        <source>Export as Markdown…</source>
        <translation>导出为 Markdown…</translation>
    </message>
    <message>
        <source>Export as JSONL…</source>
        <translation>导出为 JSONL…</translation>
    </message>
    <message>
        <source>stopped</source>
        <translation>已停止</translation>
    </message>
    <message>
        <source>Output of the task</source>
        <translation>任务的输出</translation>
    </message>
    <message>
        <source>Stop the task</source>
        <translation>停止任务</translation>
    </message>
    <message>
        <source>The task was not stopped: %1</source>
        <translation>任务未能停止：%1</translation>
    </message>
    <message>
        <source>The tasks cannot be listed</source>
        <translation>无法列出任务</translation>
    </message>
    <message>
        <source>No tasks</source>
        <translation>暂无任务</translation>
    </message>
    <message>
        <source>Tasks</source>
        <translation>任务</translation>
    </message>
    <message>
        <source>Show the background tasks</source>
        <translation>显示后台任务</translation>
    </message>
    <message>
        <source>Tasks: %1</source>
        <translation>任务：%1</translation>
    </message>
    <message>
        <source>this event is no longer stored</source>
        <translation>此事件已不再保存</translation>
    </message>
    <message>
        <source>reasoning</source>
        <translation>推理</translation>
    </message>
    <message>
        <source>The model was not offered such a tool.</source>
        <translation>没有向模型提供过这个工具。</translation>
    </message>
    <message>
        <source>Parts of the event</source>
        <translation>事件的各部分</translation>
    </message>
    <message>
        <source>Copy this text</source>
        <translation>复制这段文本</translation>
    </message>
    <message>
        <source>Inspected text</source>
        <translation>正在检查的文本</translation>
    </message>
    <message>
        <source>Request</source>
        <translation>请求</translation>
    </message>
    <message>
        <source>Payload</source>
        <translation>载荷</translation>
    </message>
    <message>
        <source>Result</source>
        <translation>结果</translation>
    </message>
    <message>
        <source>Schema</source>
        <translation>参数定义</translation>
    </message>
    <message>
        <source>Timing</source>
        <translation>耗时</translation>
    </message>
    <message>
        <source>Raw</source>
        <translation>原始数据</translation>
    </message>
    <message>
        <source>Close the inspector</source>
        <translation>关闭检查器</translation>
    </message>
    <message>
        <source>Not available</source>
        <translation>不可用</translation>
    </message>
    <message>
        <source>%1, rebuilt from the log</source>
        <translation>%1，根据日志重建</translation>
    </message>
    <message>
        <source>The body as it was sent, unless the provider&apos;s settings have changed since.</source>
        <translation>这是当时发送的请求体，除非提供商的设置之后有变。</translation>
    </message>
    <message>
        <source>Show in chat</source>
        <translation>在对话中显示</translation>
    </message>
    <message>
        <source>… %1 are not shown here. Copy takes everything. …</source>
        <translation>……此处省略 %1。复制时会包含全部内容。……</translation>
    </message>
    <message>
        <source>Tools</source>
        <translation>工具</translation>
    </message>
    <message>
        <source>Log</source>
        <translation>日志</translation>
    </message>
    <message>
        <source>%1 ms</source>
        <translation>%1 毫秒</translation>
    </message>
    <message>
        <source>rewound</source>
        <translation>已回退</translation>
    </message>
    <message>
        <source>turn %1</source>
        <translation>第 %1 轮</translation>
    </message>
    <message>
        <source>Turns %1</source>
        <translation>轮次 %1</translation>
    </message>
    <message>
        <source>Steps %1</source>
        <translation>步数 %1</translation>
    </message>
    <message>
        <source>Model %1</source>
        <translation>模型 %1</translation>
    </message>
    <message>
        <source>Tools %1</source>
        <translation>工具 %1</translation>
    </message>
    <message>
        <source>Tokens %1 in, %2 out</source>
        <translation>token 输入 %1，输出 %2</translation>
    </message>
    <message>
        <source>Cache hits %1%</source>
        <translation>缓存命中 %1%</translation>
    </message>
    <message>
        <source>Turn: %1</source>
        <translation>轮次：%1</translation>
    </message>
    <message>
        <source>Event: %1</source>
        <translation>事件：%1</translation>
    </message>
    <message>
        <source>Began: %1</source>
        <translation>开始：%1</translation>
    </message>
    <message>
        <source>Took: %1</source>
        <translation>用时：%1</translation>
    </message>
    <message>
        <source>Tokens in: %1</source>
        <translation>输入 token：%1</translation>
    </message>
    <message>
        <source>Read from the cache: %1</source>
        <translation>读取缓存：%1</translation>
    </message>
    <message>
        <source>Written to the cache: %1</source>
        <translation>写入缓存：%1</translation>
    </message>
    <message>
        <source>Tokens out: %1</source>
        <translation>输出 token：%1</translation>
    </message>
    <message>
        <source>Of those, reasoning: %1</source>
        <translation>其中推理：%1</translation>
    </message>
    <message>
        <source>Tokens out a second: %1</source>
        <translation>每秒输出 token：%1</translation>
    </message>
    <message>
        <source>Cost: $%1</source>
        <translation>费用：$%1</translation>
    </message>
    <message>
        <source>Events</source>
        <translation>事件</translation>
    </message>
    <message>
        <source>You</source>
        <translation>你</translation>
    </message>
    <message>
        <source>Compaction</source>
        <translation>压缩</translation>
    </message>
    <message>
        <source>Retry</source>
        <translation>重试</translation>
    </message>
    <message>
        <source>Approval</source>
        <translation>批准</translation>
    </message>
    <message>
        <source>Question</source>
        <translation>提问</translation>
    </message>
    <message>
        <source>Rewind undone</source>
        <translation>已撤销回退</translation>
    </message>
    <message>
        <source>End of the turn</source>
        <translation>本轮结束</translation>
    </message>
    <message>
        <source>Timeline</source>
        <translation>时间线</translation>
    </message>
    <message>
        <source>Plus and minus zoom, the arrows pan, and 0 shows everything.</source>
        <translation>加号和减号缩放，方向键平移，按 0 显示全部。</translation>
    </message>
    <message>
        <source>Turn %1</source>
        <translation>第 %1 轮</translation>
    </message>
    <message>
        <source>Scroll to zoom, drag to pan, and double-click to see everything.</source>
        <translation>滚动可缩放，拖动可平移，双击显示全部。</translation>
    </message>
    <message>
        <source>All three lanes</source>
        <translation>全部三条泳道</translation>
    </message>
    <message>
        <source>Failures</source>
        <translation>失败项</translation>
    </message>
    <message>
        <source>The whole log</source>
        <translation>完整日志</translation>
    </message>
    <message>
        <source>Search the events</source>
        <translation>搜索事件</translation>
    </message>
    <message>
        <source>The trajectory cannot be read</source>
        <translation>无法读取轨迹</translation>
    </message>
    <message>
        <source>Nothing has happened yet</source>
        <translation>还没有任何活动</translation>
    </message>
    <message>
        <source>Each message, request and tool call will be here, with its timing.</source>
        <translation>每条消息、请求和工具调用及其耗时都会显示在这里。</translation>
    </message>
    <message>
        <source>Searching…</source>
        <translation>正在搜索…</translation>
    </message>
    <message>
        <source>Trajectory</source>
        <translation>轨迹</translation>
    </message>
    <message>
        <source>Switch between the chat and the trajectory</source>
        <translation>在对话和轨迹之间切换</translation>
    </message>
    <message>
        <source>Finished, not yet seen</source>
        <translation>已完成，尚未查看</translation>
    </message>
    <message numerus="yes">
        <source>Show %n more</source>
        <translation>
            <numerusform>再显示 %n 个</numerusform>
        </translation>
    </message>
    <message>
        <source>Collapsed workspace</source>
        <translation>已折叠的工作区</translation>
    </message>
    <message>
        <source>Workspace</source>
        <translation>工作区</translation>
    </message>
    <message>
        <source>Title</source>
        <translation>标题</translation>
    </message>
    <message>
        <source>New session here</source>
        <translation>在此新建会话</translation>
    </message>
    <message>
        <source>Go to the list of sessions</source>
        <translation>转到会话列表</translation>
    </message>
    <message>
        <source>%1 (%2)</source>
        <translation>%1（%2）</translation>
    </message>
    <message>
        <source>session %1 has no step at %2</source>
        <translation>会话 %1 在 %2 处没有步骤</translation>
    </message>
    <message>
        <source>Add a grant</source>
        <translation>添加授权</translation>
    </message>
    <message>
        <source>Allow</source>
        <translation>允许</translation>
    </message>
    <message>
        <source>A file or folder, beginning with / or ~/.</source>
        <translation>文件或文件夹，以 / 或 ~/ 开头。</translation>
    </message>
    <message>
        <source>Read a path</source>
        <translation>读取某个路径</translation>
    </message>
    <message>
        <source>Read and change a path</source>
        <translation>读取并更改某个路径</translation>
    </message>
    <message>
        <source>Use a credential</source>
        <translation>使用某个凭据</translation>
    </message>
    <message>
        <source>Its name, such as BRAVE_API_KEY.</source>
        <translation>凭据名称，例如 BRAVE_API_KEY。</translation>
    </message>
    <message>
        <source>Grants</source>
        <translation>授权</translation>
    </message>
    <message>
        <source>Set its value…</source>
        <translation>设置其值…</translation>
    </message>
    <message>
        <source>Set the value: %1</source>
        <translation>设置值：%1</translation>
    </message>
    <message>
        <source>Revoke: %1</source>
        <translation>撤销：%1</translation>
    </message>
    <message>
        <source>The value of %1</source>
        <translation>%1 的值</translation>
    </message>
    <message>
        <source>Every plugin that is granted this name gets it.</source>
        <translation>获得此名称授权的所有插件都能拿到它。</translation>
    </message>
    <message>
        <source>Plugin to install</source>
        <translation>要安装的插件</translation>
    </message>
    <message>
        <source>For a plugin that you are writing: it reloads when its files change.</source>
        <translation>适用于正在编写的插件：文件变化时会自动重新加载。</translation>
    </message>
    <message>
        <source>Progress of the install</source>
        <translation>安装进度</translation>
    </message>
    <message>
        <source>From a file…</source>
        <translation>从文件…</translation>
    </message>
    <message>
        <source>From a folder…</source>
        <translation>从文件夹…</translation>
    </message>
    <message>
        <source>Install a plugin</source>
        <translation>安装插件</translation>
    </message>
    <message>
        <source>Packages (*.tgz *.tar.gz *.tar *.zip)</source>
        <translation>插件包 (*.tgz *.tar.gz *.tar *.zip)</translation>
    </message>
    <message>
        <source>The install failed: %1</source>
        <translation>安装失败：%1</translation>
    </message>
    <message>
        <source>Link a folder instead of copying it</source>
        <translation>链接文件夹，而不是复制</translation>
    </message>
    <message>
        <source>Install</source>
        <translation>安装</translation>
    </message>
    <message>
        <source>Cancel the install</source>
        <translation>取消安装</translation>
    </message>
    <message>
        <source>Broken</source>
        <translation>已损坏</translation>
    </message>
    <message>
        <source>Enabled</source>
        <translation>已启用</translation>
    </message>
    <message>
        <source>Starting…</source>
        <translation>正在启动…</translation>
    </message>
    <message>
        <source>Restarting…</source>
        <translation>正在重启…</translation>
    </message>
    <message>
        <source>Set aside</source>
        <translation>已搁置</translation>
    </message>
    <message>
        <source>Needs Node.js</source>
        <translation>需要 Node.js</translation>
    </message>
    <message>
        <source>Enable %1</source>
        <translation>启用 %1</translation>
    </message>
    <message>
        <source>Log of %1</source>
        <translation>%1 的日志</translation>
    </message>
    <message>
        <source>Configure</source>
        <translation>配置</translation>
    </message>
    <message>
        <source>Configure %1</source>
        <translation>配置 %1</translation>
    </message>
    <message>
        <source>Show the log of %1</source>
        <translation>显示 %1 的日志</translation>
    </message>
    <message>
        <source>Restart</source>
        <translation>重启</translation>
    </message>
    <message>
        <source>Restart %1</source>
        <translation>重启 %1</translation>
    </message>
    <message>
        <source>Update</source>
        <translation>更新</translation>
    </message>
    <message>
        <source>Update %1</source>
        <translation>更新 %1</translation>
    </message>
    <message>
        <source>Roll back %1</source>
        <translation>回滚 %1</translation>
    </message>
    <message>
        <source>linked</source>
        <translation>已链接</translation>
    </message>
    <message>
        <source>Go back to %1</source>
        <translation>回到 %1</translation>
    </message>
    <message>
        <source>Allow: %1</source>
        <translation>允许：%1</translation>
    </message>
    <message>
        <source>It needs this grant: %1</source>
        <translation>它需要此授权：%1</translation>
    </message>
    <message>
        <source>Its browser half is not run.</source>
        <translation>其浏览器端的部分不会运行。</translation>
    </message>
    <message>
        <source>From</source>
        <translation>来源</translation>
    </message>
    <message>
        <source>Its settings show while it runs.</source>
        <translation>它运行时才会显示其设置。</translation>
    </message>
    <message>
        <source>It has logged nothing.</source>
        <translation>它还没有任何日志。</translation>
    </message>
    <message>
        <source>Its grants and whatever it keeps in its private home are deleted too.</source>
        <translation>其授权以及保存在其私有主目录中的内容也会被删除。</translation>
    </message>
    <message>
        <source>Remove plugin</source>
        <translation>移除插件</translation>
    </message>
    <message>
        <source>Installed plugins</source>
        <translation>已安装的插件</translation>
    </message>
    <message>
        <source>The plugins cannot be listed</source>
        <translation>无法列出插件</translation>
    </message>
    <message>
        <source>No plugins in this profile</source>
        <translation>此配置方案中没有插件</translation>
    </message>
    <message>
        <source>A plugin gives the agent new tools, commands or skills. You see what it brings before it is installed.</source>
        <translation>插件可以为智能体添加工具、命令或技能。安装之前，你会看到它带来的内容。</translation>
    </message>
    <message>
        <source>Views of the plugins</source>
        <translation>插件视图</translation>
    </message>
    <message>
        <source>Close plugins</source>
        <translation>关闭插件页</translation>
    </message>
    <message>
        <source>Close plugins (Esc)</source>
        <translation>关闭插件页（Esc）</translation>
    </message>
    <message>
        <source>Plugins</source>
        <translation>插件</translation>
    </message>
    <message numerus="yes">
        <source>%n installed</source>
        <translation>
            <numerusform>已安装 %n 个</numerusform>
        </translation>
    </message>
    <message>
        <source>Installed</source>
        <translation>已安装</translation>
    </message>
    <message>
        <source>Update %1 from %3 to %2?</source>
        <translation>将 %1 从 %3 更新到 %2？</translation>
    </message>
    <message>
        <source>Install %1 %2?</source>
        <translation>安装 %1 %2？</translation>
    </message>
    <message>
        <source>Install anyway</source>
        <translation>仍然安装</translation>
    </message>
    <message>
        <source>Install plugin</source>
        <translation>安装插件</translation>
    </message>
    <message>
        <source>It loads a native module as the row %1: %2</source>
        <translation>它会加载一个原生模块作为条目 %1：%2</translation>
    </message>
    <message>
        <source>It disables the row %1.</source>
        <translation>它会停用条目 %1。</translation>
    </message>
    <message>
        <source>It changes the row %1: %2</source>
        <translation>它会更改条目 %1：%2</translation>
    </message>
    <message>
        <source>It adds the row %1, which is not a script of its own: %2</source>
        <translation>它会添加条目 %1，而这并非它自己的脚本：%2</translation>
    </message>
    <message>
        <source>Use the network</source>
        <translation>使用网络</translation>
    </message>
    <message>
        <source>Read the workspace</source>
        <translation>读取工作区</translation>
    </message>
    <message>
        <source>Change the workspace</source>
        <translation>更改工作区</translation>
    </message>
    <message>
        <source>Start programs in its sandbox</source>
        <translation>在其沙箱中启动程序</translation>
    </message>
    <message>
        <source>Read %1</source>
        <translation>读取 %1</translation>
    </message>
    <message>
        <source>Read and change %1</source>
        <translation>读取并更改 %1</translation>
    </message>
    <message>
        <source>Use the credential %1</source>
        <translation>使用凭据 %1</translation>
    </message>
    <message>
        <source>It has your full rights: native code runs outside the sandbox</source>
        <translation>它拥有你的全部权限：原生代码在沙箱外运行</translation>
    </message>
    <message>
        <source>It changes Graft itself, which can lift the sandbox or give it your full rights</source>
        <translation>它会更改 Graft 本身，可能因此解除沙箱或获得你的全部权限</translation>
    </message>
    <message>
        <source>It is linked</source>
        <translation>它是链接安装的</translation>
    </message>
    <message>
        <source>Commands</source>
        <translation>命令</translation>
    </message>
    <message>
        <source>Sections of the system prompt</source>
        <translation>系统提示词的段落</translation>
    </message>
    <message>
        <source>Guards, which see every tool call and can deny it</source>
        <translation>守卫：能看到每次工具调用，并可拒绝</translation>
    </message>
    <message>
        <source>It needs services that Graft lacks</source>
        <translation>它需要 Graft 没有的服务</translation>
    </message>
    <message>
        <source>It did not start in its trial, which has no grants</source>
        <translation>它在没有任何授权的试运行中未能启动</translation>
    </message>
    <message>
        <source>None. Its scripts run in a sandbox, with a private home.</source>
        <translation>无。其脚本在沙箱中运行，使用私有的主目录。</translation>
    </message>
    <message>
        <source>Its install and build scripts ran in the sandbox.</source>
        <translation>其安装和构建脚本已在沙箱中运行。</translation>
    </message>
    <message>
        <source>It tried to reach %1</source>
        <translation>它试图访问 %1</translation>
    </message>
    <message>
        <source>It tried to start %1</source>
        <translation>它试图启动 %1</translation>
    </message>
    <message>
        <source>It tried to read %1</source>
        <translation>它试图读取 %1</translation>
    </message>
    <message>
        <source>It tried to change %1</source>
        <translation>它试图更改 %1</translation>
    </message>
    <message>
        <source>It asked for the credential %1</source>
        <translation>它请求了凭据 %1</translation>
    </message>
    <message>
        <source>Fetching the package…</source>
        <translation>正在获取插件包…</translation>
    </message>
    <message>
        <source>Fetching its dependencies…</source>
        <translation>正在获取其依赖…</translation>
    </message>
    <message>
        <source>Building it in the sandbox…</source>
        <translation>正在沙箱中构建…</translation>
    </message>
    <message>
        <source>Trying it in the sandbox…</source>
        <translation>正在沙箱中试运行…</translation>
    </message>
    <message>
        <source>Nothing is installed until you agree.</source>
        <translation>你同意之前不会安装任何内容。</translation>
    </message>
    <message>
        <source>%1 %2 is installed.</source>
        <translation>已安装 %1 %2。</translation>
    </message>
    <message>
        <source>%1 %2 is up to date.</source>
        <translation>%1 %2 已是最新版本。</translation>
    </message>
    <message>
        <source>the archive would write outside its folder: %1</source>
        <translation>压缩包会写到其文件夹之外：%1</translation>
    </message>
    <message>
        <source>%1 is not a file, a folder or a link</source>
        <translation>%1 不是文件、文件夹或链接</translation>
    </message>
    <message>
        <source>the archive cannot be unpacked: %1</source>
        <translation>无法解开压缩包：%1</translation>
    </message>
    <message>
        <source>the package is past the limit of %1 MiB, %2 files or %3 levels of folders</source>
        <translation>插件包超过了 %1 MiB、%2 个文件或 %3 层文件夹的上限</translation>
    </message>
    <message>
        <source>A dependency comes from git, and Graft takes dependencies only from a registry.</source>
        <translation>有依赖来自 git，而 Graft 只从软件包仓库获取依赖。</translation>
    </message>
    <message>
        <source>this needs npm, which is not installed. Install Node.js with npm, and try again.</source>
        <translation>此操作需要 npm，但它尚未安装。请安装带有 npm 的 Node.js，然后重试。</translation>
    </message>
    <message>
        <source>npm failed:</source>
        <translation>npm 出错：</translation>
    </message>
    <message>
        <source>the plugin %1 gave no answer within %2 ms</source>
        <translation>插件 %1 在 %2 毫秒内没有响应</translation>
    </message>
    <message>
        <source>%1 answered with the status %2</source>
        <translation>%1 返回了状态码 %2</translation>
    </message>
    <message>
        <source>%1 redirects to an address that is not encrypted</source>
        <translation>%1 重定向到了未加密的地址</translation>
    </message>
    <message>
        <source>%1 redirects too many times</source>
        <translation>%1 的重定向次数过多</translation>
    </message>
    <message>
        <source>there is no file or folder %1</source>
        <translation>没有文件或文件夹 %1</translation>
    </message>
    <message>
        <source>%1 holds the profile itself</source>
        <translation>%1 包含配置方案本身</translation>
    </message>
    <message>
        <source>&quot;%1&quot; is not the name of a branch, tag or commit</source>
        <translation>“%1”不是分支、标签或提交的名称</translation>
    </message>
    <message>
        <source>npm fetched nothing for %1</source>
        <translation>npm 没有获取到 %1 的任何内容</translation>
    </message>
    <message>
        <source>what the registry has for %1 is a package of another name</source>
        <translation>软件包仓库为 %1 提供的是另一个名称的包</translation>
    </message>
    <message>
        <source>It replaces version %1.</source>
        <translation>它将替换版本 %1。</translation>
    </message>
    <message>
        <source>nothing was installed. With no terminal to ask in, add --yes to agree.</source>
        <translation>没有安装任何内容。没有终端可供询问时，请加上 --yes 表示同意。</translation>
    </message>
    <message>
        <source>Install it? [y/N] </source>
        <translation>是否安装？[y/N] </translation>
    </message>
    <message>
        <source>nothing was installed</source>
        <translation>没有安装任何内容</translation>
    </message>
    <message>
        <source>disabled</source>
        <translation>已停用</translation>
    </message>
    <message>
        <source>enabled</source>
        <translation>已启用</translation>
    </message>
    <message>
        <source>broken</source>
        <translation>已损坏</translation>
    </message>
    <message>
        <source>only a running Graft has the log of %1</source>
        <translation>只有运行中的 Graft 才有 %1 的日志</translation>
    </message>
    <message>
        <source>Graft is not running, so this is the log of a trial start, with no grants.</source>
        <translation>Graft 没有在运行，以下是一次无授权试运行的日志。</translation>
    </message>
    <message>
        <source>there is no package named %1 in this profile</source>
        <translation>此配置方案中没有名为 %1 的插件包</translation>
    </message>
    <message>
        <source>Agree to what the package brings without being asked.</source>
        <translation>不经询问，直接同意插件包带来的内容。</translation>
    </message>
    <message>
        <source>Use the folder where it is, and reload it when it changes.</source>
        <translation>就地使用该文件夹，并在其变化时重新加载。</translation>
    </message>
    <message>
        <source>NAME</source>
        <translation>NAME</translation>
    </message>
    <message>
        <source>NAME GRANT…</source>
        <translation>NAME GRANT…</translation>
    </message>
    <message>
        <source>SOURCE [--yes] [--link]</source>
        <translation>SOURCE [--yes] [--link]</translation>
    </message>
    <message>
        <source>[NAME…] [--yes]</source>
        <translation>[NAME…] [--yes]</translation>
    </message>
    <message>
        <source>this install is no longer waiting; start it again</source>
        <translation>这次安装已不再等待确认；请重新开始</translation>
    </message>
    <message>
        <source>The package needs a build, which failed in the sandbox, where it has no network:</source>
        <translation>插件包需要构建，但在没有网络的沙箱中构建失败：</translation>
    </message>
    <message>
        <source>the package&apos;s build took more than %1 minutes</source>
        <translation>插件包的构建超过了 %1 分钟</translation>
    </message>
    <message>
        <source>%1 is a link that leads outside the package</source>
        <translation>%1 是指向插件包之外的链接</translation>
    </message>
    <message>
        <source>Graft has not installed a package named %1 in this profile</source>
        <translation>Graft 没有在此配置方案中安装名为 %1 的插件包</translation>
    </message>
    <message>
        <source>%1 now holds another package, %2</source>
        <translation>%1 现在是另一个插件包：%2</translation>
    </message>
    <message>
        <source>the build of %1 changed its name</source>
        <translation>%1 的构建改变了它的名称</translation>
    </message>
    <message>
        <source>only a folder can be linked, and %1 is not one</source>
        <translation>只能链接文件夹，而 %1 不是文件夹</translation>
    </message>
    <message>
        <source>&quot;%1&quot; is not a package&apos;s name, a git URL, an archive or a folder</source>
        <translation>“%1”不是包名、git URL、压缩包或文件夹</translation>
    </message>
    <message>
        <source>%1 failed its trial: %2
%3</source>
        <translation>%1 试运行失败：%2
%3</translation>
    </message>
    <message>
        <source>%1 changed in the meantime; try again</source>
        <translation>%1 在此期间发生了变化；请重试</translation>
    </message>
    <message>
        <source>this is not a package: it has no package.json</source>
        <translation>这不是插件包：它没有 package.json</translation>
    </message>
    <message>
        <source>&quot;%1&quot; cannot be the name of a package</source>
        <translation>“%1”不能用作包名</translation>
    </message>
    <message>
        <source>&quot;%1&quot; is not a version</source>
        <translation>“%1”不是版本号</translation>
    </message>
    <message>
        <source>%1 is not a plugin: its package.json has no dsh.bundle.patch</source>
        <translation>%1 不是插件：其 package.json 中没有 dsh.bundle.patch</translation>
    </message>
    <message>
        <source>the patch %1 is not a file of the package</source>
        <translation>补丁 %1 不是插件包内的文件</translation>
    </message>
    <message>
        <source>engines.%1 of %2 is not a range of versions: %3</source>
        <translation>%2 的 engines.%1 不是版本范围：%3</translation>
    </message>
    <message>
        <source>%1 needs %2 %3, and this machine has %4</source>
        <translation>%1 需要 %2 %3，而本机的是 %4</translation>
    </message>
    <message>
        <source>Graft, which stands for 0.1.0-rc.6 to 0.2.x</source>
        <translation>Graft（相当于 0.1.0-rc.6 到 0.2.x）</translation>
    </message>
    <message>
        <source>%1 has no earlier version to go back to</source>
        <translation>%1 没有可以回到的旧版本</translation>
    </message>
    <message>
        <source>a package cannot make the row %1 essential</source>
        <translation>插件包不能把条目 %1 设为必需</translation>
    </message>
    <message>
        <source>its patch disables the row %1, without which Graft does not start</source>
        <translation>其补丁停用了条目 %1，而 Graft 没有它就无法启动</translation>
    </message>
    <message>
        <source>%1 was not put there by Graft; move it away first</source>
        <translation>%1 不是 Graft 放在那里的；请先将其移走</translation>
    </message>
    <message>
        <source>unused packages were not deleted: %1</source>
        <translation>未能删除不再使用的插件包：%1</translation>
    </message>
    <message>
        <source>%1 is set in the environment, so a stored value would not be used.</source>
        <translation>%1 已在环境变量中设置，保存的值不会被使用。</translation>
    </message>
    <message>
        <source>the credential %1 cannot be written</source>
        <translation>无法写入凭据 %1</translation>
    </message>
    <message>
        <source>it is longer than %1 KiB</source>
        <translation>它超过了 %1 KiB</translation>
    </message>
    <message>
        <source>The prompt section %1 is left out: %2</source>
        <translation>已略过提示词段落 %1：%2</translation>
    </message>
    <message>
        <source>&quot;%1&quot; cannot name a skill: use up to 64 small letters, digits and -</source>
        <translation>“%1”不能用作技能名：请使用不超过 64 个小写字母、数字和 -</translation>
    </message>
    <message>
        <source>a guard of the plugin %1</source>
        <translation>插件 %1 的守卫</translation>
    </message>
    <message>
        <source>the parameters of the tool %1 must be a JSON Schema of the type &quot;object&quot;</source>
        <translation>工具 %1 的参数必须是类型为“object”的 JSON Schema</translation>
    </message>
    <message>
        <source>another plugin already has a tool named &quot;%1&quot;</source>
        <translation>另一个插件已有名为“%1”的工具</translation>
    </message>
    <message>
        <source>The plugin has no grant to use the network (%1).</source>
        <translation>插件没有使用网络的授权（%1）。</translation>
    </message>
    <message>
        <source>The plugin has no grant to start programs (%1).</source>
        <translation>插件没有启动程序的授权（%1）。</translation>
    </message>
    <message>
        <source>The plugin has no grant to read %1.</source>
        <translation>插件没有读取 %1 的授权。</translation>
    </message>
    <message>
        <source>The plugin has no grant to write %1.</source>
        <translation>插件没有写入 %1 的授权。</translation>
    </message>
    <message>
        <source>The plugin has no grant for the credential %1.</source>
        <translation>插件没有使用凭据 %1 的授权。</translation>
    </message>
    <message>
        <source>Starting</source>
        <translation>正在启动</translation>
    </message>
    <message>
        <source>the plugin %1 is restarted, because %2</source>
        <translation>插件 %1 已重启，因为%2</translation>
    </message>
    <message>
        <source>it is set aside after repeated faults; the last time, %1</source>
        <translation>它多次出错，已被搁置；最后一次的原因是：%1</translation>
    </message>
    <message>
        <source>it flooded its log</source>
        <translation>它输出了过多日志</translation>
    </message>
    <message>
        <source>it stopped responding</source>
        <translation>它停止了响应</translation>
    </message>
    <message>
        <source>it used more than %1 MiB of memory</source>
        <translation>它占用的内存超过了 %1 MiB</translation>
    </message>
    <message>
        <source>it kept a processor busy while nothing was asked of it</source>
        <translation>它在没有任务时持续占用处理器</translation>
    </message>
    <message>
        <source>it closed its connection to Graft</source>
        <translation>它关闭了与 Graft 的连接</translation>
    </message>
    <message>
        <source>it exited with code %1</source>
        <translation>它已退出，退出码为 %1</translation>
    </message>
    <message>
        <source>it was ended by signal %1</source>
        <translation>它被信号 %1 终止</translation>
    </message>
    <message>
        <source>it did not finish loading within %1 ms</source>
        <translation>它未能在 %1 毫秒内完成加载</translation>
    </message>
    <message>
        <source>it needs services that Graft does not offer to scripts: %1</source>
        <translation>它需要 Graft 不向脚本提供的服务：%1</translation>
    </message>
    <message>
        <source>%1 It can be allowed on the Plugins page.</source>
        <translation>%1可以在“插件”页中允许。</translation>
    </message>
    <message>
        <source>the plugin %1 was restarted before it answered</source>
        <translation>插件 %1 在响应之前被重启了</translation>
    </message>
    <message>
        <source>the plugin %1 stopped before it answered: %2</source>
        <translation>插件 %1 在响应之前停止了：%2</translation>
    </message>
    <message>
        <source>Graft does not offer %1 to scripts</source>
        <translation>Graft 不向脚本提供 %1</translation>
    </message>
    <message>
        <source>the plugin is being unloaded</source>
        <translation>插件正在卸载</translation>
    </message>
    <message>
        <source>a package can register at most %1 things</source>
        <translation>一个插件包最多可注册 %1 项内容</translation>
    </message>
    <message>
        <source>This copy of Graft was built without npm, so it cannot run script plugins. Install npm and build it again.</source>
        <translation>这份 Graft 构建时没有 npm，因此无法运行脚本插件。请安装 npm 后重新构建。</translation>
    </message>
    <message>
        <source>%1 does not run in the sandbox.</source>
        <translation>%1 无法在沙箱中运行。</translation>
    </message>
    <message>
        <source>%1 is version %2.</source>
        <translation>%1 的版本是 %2。</translation>
    </message>
    <message>
        <source>No enabled row runs the script plugin %1.</source>
        <translation>没有已启用的条目运行脚本插件 %1。</translation>
    </message>
    <message>
        <source>%1: %2 runs with no grants: %3</source>
        <translation>%1：%2 将在没有任何授权的情况下运行：%3</translation>
    </message>
    <message>
        <source>startLimitMs, answerLimitMs and memoryMiB must be at least 50</source>
        <translation>startLimitMs、answerLimitMs 和 memoryMiB 不能小于 50</translation>
    </message>
    <message>
        <source>%1 has no patch that dsh.bundle.patch names</source>
        <translation>%1 中没有 dsh.bundle.patch 指定的补丁</translation>
    </message>
    <message>
        <source>%1 has no name</source>
        <translation>%1 没有名称</translation>
    </message>
    <message>
        <source>Viewed</source>
        <translation>已查看</translation>
    </message>
    <message>
        <source>Back</source>
        <translation>上一题</translation>
    </message>
    <message>
        <source>Go to the composer</source>
        <translation>转到输入框</translation>
    </message>
    <message>
        <source>Stay in %1</source>
        <translation>留在 %1</translation>
    </message>
    <message>
        <source>Choose a folder to work in</source>
        <translation>选择工作文件夹</translation>
    </message>
    <message>
        <source>The agent may change any file in it, so the folder of one project is best.</source>
        <translation>智能体可能修改其中的任何文件，因此最好选择单个项目的文件夹。</translation>
    </message>
    <message>
        <source>Widen the sidebar</source>
        <translation>加宽侧边栏</translation>
    </message>
    <message>
        <source>Narrow the sidebar</source>
        <translation>收窄侧边栏</translation>
    </message>
    <message>
        <source>Widen the side panel</source>
        <translation>加宽侧面板</translation>
    </message>
    <message>
        <source>Narrow the side panel</source>
        <translation>收窄侧面板</translation>
    </message>
    <message>
        <source>What the plugin brings</source>
        <translation>插件带来的内容</translation>
    </message>
    <message>
        <source>It goes back to how it was before that turn.</source>
        <translation>它将恢复到那一轮之前的状态。</translation>
    </message>
    <message>
        <source>Restored “%1”.</source>
        <translation>已恢复“%1”。</translation>
    </message>
    <message numerus="yes">
        <source>%n result(s)</source>
        <translation>
            <numerusform>%n 条结果</numerusform>
        </translation>
    </message>
    <message>
        <source>Whatever can write to %1 can change its scripts, with no review.</source>
        <translation>任何能写入 %1 的程序都可以不经确认修改其脚本。</translation>
    </message>
    <message>
        <source>Notes</source>
        <translation>说明</translation>
    </message>
    <message>
        <source>its files are missing from %1</source>
        <translation>%1 中缺少它的文件</translation>
    </message>
    <message>
        <source>%1 now leads to another folder; update the plugin to review that</source>
        <translation>%1 现在指向另一个文件夹；请更新插件以确认</translation>
    </message>
    <message>
        <source>the change to %1 is held back; update the plugin to review it</source>
        <translation>对 %1 的更改尚未生效；请更新插件以确认</translation>
    </message>
    <message>
        <source>Graft runs without the plugin %1: %2</source>
        <translation>Graft 未加载插件 %1：%2</translation>
    </message>
    <message>
        <source>interrupted</source>
        <translation>已中断</translation>
    </message>
    <message>
        <source>not run</source>
        <translation>未运行</translation>
    </message>
    <message>
        <source>New sessions of the window start with it. Full access has no sandbox and never asks.</source>
        <translation>窗口中的新会话以此开始。“完全访问”没有沙箱，也从不询问。</translation>
    </message>
    <message>
        <source>Open the plugin inspector</source>
        <translation>打开插件检查器</translation>
    </message>
    <message>
        <source>this window cannot show an entry of %1</source>
        <translation>此窗口无法显示 %1 的条目</translation>
    </message>
    <message>
        <source>the entry of %1 at %2: %3</source>
        <translation>%1 中位于 %2 的条目：%3</translation>
    </message>
    <message>
        <source>a dynamic plugin cannot be native</source>
        <translation>动态插件不能是原生插件</translation>
    </message>
    <message>
        <source>Tool</source>
        <translation>工具</translation>
    </message>
    <message>
        <source>Prompt section</source>
        <translation>提示词段落</translation>
    </message>
    <message>
        <source>%1, in the profile</source>
        <translation>%1，位于配置方案</translation>
    </message>
    <message>
        <source>%1, in the preset</source>
        <translation>%1，位于预设</translation>
    </message>
    <message>
        <source>%1, for this agent alone</source>
        <translation>%1，仅限此智能体</translation>
    </message>
    <message>
        <source>Nothing until it is used</source>
        <translation>使用前不占用</translation>
    </message>
    <message numerus="yes">
        <source>About %Ln token(s) of the section that lists skills</source>
        <translation>
            <numerusform>在技能列表段落中约占 %Ln token</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>About %Ln token(s) in each request</source>
        <translation>
            <numerusform>每次请求约 %Ln token</numerusform>
        </translation>
    </message>
    <message>
        <source>What the agent has</source>
        <translation>智能体的能力</translation>
    </message>
    <message>
        <source>Filter capabilities</source>
        <translation>筛选能力</translation>
    </message>
    <message>
        <source>Filter by name, kind, row or scope</source>
        <translation>按名称、类型、条目或作用域筛选</translation>
    </message>
    <message>
        <source>The agent cannot be inspected</source>
        <translation>无法检查此智能体</translation>
    </message>
    <message numerus="yes">
        <source>With the preset %1, tools and prompt take about %Ln token(s) of each request.</source>
        <translation>
            <numerusform>使用预设 %1 时，工具和提示词在每次请求中约占 %Ln token。</numerusform>
        </translation>
    </message>
    <message>
        <source>Comes from</source>
        <translation>来源</translation>
    </message>
    <message>
        <source>Takes the place of</source>
        <translation>取代</translation>
    </message>
    <message>
        <source>Costs</source>
        <translation>占用</translation>
    </message>
    <message>
        <source>Description</source>
        <translation>描述</translation>
    </message>
    <message>
        <source>Capabilities</source>
        <translation>能力</translation>
    </message>
    <message>
        <source>Line %1: %2</source>
        <translation>第 %1 行：%2</translation>
    </message>
    <message>
        <source>Rows of the preset</source>
        <translation>预设的条目</translation>
    </message>
    <message>
        <source>This preset comes with Graft. To change it, make a copy.</source>
        <translation>此预设是 Graft 自带的。如需修改，请先复制一份。</translation>
    </message>
    <message>
        <source>Changes reach new sessions. Those that have begun keep their rows.</source>
        <translation>更改对新会话生效。已开始的会话保留原有条目。</translation>
    </message>
    <message>
        <source>A session keeps its preset. Click to see what the agent has.</source>
        <translation>会话的预设不能更换。点击查看智能体的能力。</translation>
    </message>
    <message>
        <source>Preset: %1</source>
        <translation>预设：%1</translation>
    </message>
    <message>
        <source>Show what the agent has</source>
        <translation>查看智能体的能力</translation>
    </message>
    <message>
        <source>Manage presets</source>
        <translation>管理预设</translation>
    </message>
    <message>
        <source>Choose the agent&apos;s preset</source>
        <translation>选择智能体的预设</translation>
    </message>
    <message>
        <source>Presets</source>
        <translation>预设</translation>
    </message>
    <message>
        <source>A preset decides which tools, skills and instructions an agent has. A session keeps the one that it began with.</source>
        <translation>预设决定智能体拥有哪些工具、技能和指令。会话始终使用开始时的预设。</translation>
    </message>
    <message>
        <source>Make default</source>
        <translation>设为默认</translation>
    </message>
    <message>
        <source>Make %1 the default</source>
        <translation>将 %1 设为默认</translation>
    </message>
    <message>
        <source>Delete %1</source>
        <translation>删除 %1</translation>
    </message>
    <message>
        <source>Name it with small letters, digits and hyphens.</source>
        <translation>请用小写字母、数字和连字符命名。</translation>
    </message>
    <message>
        <source>Make the copy</source>
        <translation>创建副本</translation>
    </message>
    <message>
        <source>Delete the preset %1?</source>
        <translation>删除预设 %1？</translation>
    </message>
    <message>
        <source>Sessions that began with it keep it.</source>
        <translation>已用它开始的会话不受影响。</translation>
    </message>
    <message>
        <source>Delete the preset</source>
        <translation>删除预设</translation>
    </message>
    <message>
        <source>Asked by %1</source>
        <translation>由 %1 请求</translation>
    </message>
    <message>
        <source>needs approval</source>
        <translation>需要批准</translation>
    </message>
    <message>
        <source>Calls</source>
        <translation>调用</translation>
    </message>
    <message numerus="yes">
        <source>%n call(s)</source>
        <translation>
            <numerusform>%n 次调用</numerusform>
        </translation>
    </message>
    <message>
        <source>Ran code</source>
        <translation>已运行代码</translation>
    </message>
    <message>
        <source>Run code</source>
        <translation>运行代码</translation>
    </message>
    <message>
        <source>Code</source>
        <translation>代码</translation>
    </message>
    <message>
        <source>Saved. Type %1 to run it again.</source>
        <translation>已保存。输入 %1 即可再次运行。</translation>
    </message>
    <message>
        <source>You have another workflow called %1.</source>
        <translation>已有名为 %1 的工作流。</translation>
    </message>
    <message>
        <source>Replace it</source>
        <translation>替换</translation>
    </message>
    <message>
        <source>The workflow was not saved: %1</source>
        <translation>工作流未能保存：%1</translation>
    </message>
    <message>
        <source>Workflow</source>
        <translation>工作流</translation>
    </message>
    <message>
        <source>Save as command</source>
        <translation>保存为命令</translation>
    </message>
    <message>
        <source>Script</source>
        <translation>脚本</translation>
    </message>
    <message>
        <source>The last turn ran no workflow.</source>
        <translation>上一轮没有运行工作流。</translation>
    </message>
    <message>
        <source>Save the last workflow as a command</source>
        <translation>将上一个工作流保存为命令</translation>
    </message>
    <message>
        <source>It asks for no grants, and runs in a sandbox with a private home.</source>
        <translation>它不需要任何授权，在带有私有主目录的沙箱中运行。</translation>
    </message>
    <message>
        <source>Running it gives it these grants: %1</source>
        <translation>运行它将给予以下授权：%1</translation>
    </message>
    <message>
        <source>Run it</source>
        <translation>运行</translation>
    </message>
    <message>
        <source>The plugin did not load: %1</source>
        <translation>插件未能加载：%1</translation>
    </message>
    <message>
        <source>The plugin cannot be read: %1</source>
        <translation>无法读取插件：%1</translation>
    </message>
    <message>
        <source>Saved as a package that any profile can install: %1</source>
        <translation>已保存为包，任何配置方案都可安装：%1</translation>
    </message>
    <message>
        <source>The plugin was not saved: %1</source>
        <translation>插件未能保存：%1</translation>
    </message>
    <message>
        <source>The plugin was not stopped: %1</source>
        <translation>插件未能停止：%1</translation>
    </message>
    <message>
        <source>Delete %1?</source>
        <translation>删除 %1？</translation>
    </message>
    <message numerus="yes">
        <source>Its %n version(s) go for good. Packages that you saved from it stay.</source>
        <translation>
            <numerusform>它的 %n 个版本将被永久删除。由它保存的包会保留。</numerusform>
        </translation>
    </message>
    <message>
        <source>The plugin was not deleted: %1</source>
        <translation>插件未能删除：%1</translation>
    </message>
    <message>
        <source>Version</source>
        <translation>版本</translation>
    </message>
    <message>
        <source>Read and run…</source>
        <translation>查看并运行…</translation>
    </message>
    <message>
        <source>Save as a package</source>
        <translation>保存为包</translation>
    </message>
    <message>
        <source>Delete…</source>
        <translation>删除…</translation>
    </message>
    <message>
        <source>%1 is running</source>
        <translation>%1 正在运行</translation>
    </message>
    <message>
        <source>Stopped</source>
        <translation>已停止</translation>
    </message>
    <message>
        <source>No dynamic plugins yet</source>
        <translation>暂无动态插件</translation>
    </message>
    <message>
        <source>Start a session with the creator preset, and ask for a tool or a panel. What the agent writes is listed here.</source>
        <translation>用创作者预设开始一个会话，让它编写工具或面板。智能体写出的插件会列在这里。</translation>
    </message>
    <message>
        <source>Inspect</source>
        <translation>检查</translation>
    </message>
    <message>
        <source>Define plugin</source>
        <translation>定义插件</translation>
    </message>
    <message>
        <source>Run plugin</source>
        <translation>运行插件</translation>
    </message>
    <message>
        <source>Stop plugin</source>
        <translation>停止插件</translation>
    </message>
    <message>
        <source>Delete plugin</source>
        <translation>删除插件</translation>
    </message>
    <message>
        <source>Dynamic</source>
        <translation>动态</translation>
    </message>
    <message>
        <source>The goal was not cleared: %1</source>
        <translation>目标未能清除：%1</translation>
    </message>
    <message>
        <source>Goal</source>
        <translation>目标</translation>
    </message>
    <message>
        <source>Goal paused</source>
        <translation>目标已暂停</translation>
    </message>
    <message>
        <source>Goal blocked</source>
        <translation>目标受阻</translation>
    </message>
    <message>
        <source>Budget used up</source>
        <translation>预算已用完</translation>
    </message>
    <message>
        <source>Goal met</source>
        <translation>目标已达成</translation>
    </message>
    <message>
        <source>Round %1 of %2</source>
        <translation>第 %1 轮，共 %2 轮</translation>
    </message>
    <message>
        <source>%1 of %2 tokens</source>
        <translation>%1 / %2 token</translation>
    </message>
    <message>
        <source>Clear the goal</source>
        <translation>清除目标</translation>
    </message>
    <message>
        <source>Pause the goal</source>
        <translation>暂停目标</translation>
    </message>
    <message>
        <source>Resume the goal</source>
        <translation>继续目标</translation>
    </message>
    <message>
        <source>Go on, with the same budget again</source>
        <translation>以同样的预算再继续</translation>
    </message>
    <message>
        <source>Pause</source>
        <translation>暂停</translation>
    </message>
    <message>
        <source>Resume</source>
        <translation>继续</translation>
    </message>
    <message>
        <source>Reported the goal blocked</source>
        <translation>已报告目标受阻</translation>
    </message>
    <message>
        <source>Reported the goal met</source>
        <translation>已报告目标达成</translation>
    </message>
    <message>
        <source>Set a goal</source>
        <translation>设定目标</translation>
    </message>
    <message>
        <source>Open this link?</source>
        <translation>打开此链接？</translation>
    </message>
    <message>
        <source>The app %1 wants to open a page of %2 in your browser.</source>
        <translation>应用 %1 想在你的浏览器中打开 %2 的页面。</translation>
    </message>
    <message>
        <source>Open link</source>
        <translation>打开链接</translation>
    </message>
    <message>
        <source>Send this message?</source>
        <translation>发送这条消息？</translation>
    </message>
    <message>
        <source>The app %1 wrote it. The model will take it as yours.</source>
        <translation>它由应用 %1 撰写。模型会把它当作你的消息。</translation>
    </message>
    <message>
        <source>Send message</source>
        <translation>发送消息</translation>
    </message>
    <message>
        <source>Save the app&apos;s file</source>
        <translation>保存应用的文件</translation>
    </message>
    <message>
        <source>App</source>
        <translation>应用</translation>
    </message>
    <message>
        <source>Show app</source>
        <translation>显示应用</translation>
    </message>
    <message>
        <source>Show text</source>
        <translation>显示文本</translation>
    </message>
    <message>
        <source>Full screen</source>
        <translation>全屏</translation>
    </message>
    <message>
        <source>App %1</source>
        <translation>应用 %1</translation>
    </message>
    <message>
        <source>Choose &quot;Show text&quot; to read the tool&apos;s result.</source>
        <translation>选择“显示文本”可查看工具的结果。</translation>
    </message>
    <message>
        <source>This app is not running</source>
        <translation>此应用未运行</translation>
    </message>
    <message>
        <source>Reload</source>
        <translation>重新加载</translation>
    </message>
    <message>
        <source>It stopped responding.</source>
        <translation>它已停止响应。</translation>
    </message>
    <message>
        <source>It sent too many messages.</source>
        <translation>它发送的消息过多。</translation>
    </message>
    <message>
        <source>It tried to go to another page.</source>
        <translation>它试图跳转到其他页面。</translation>
    </message>
    <message>
        <source>It crashed.</source>
        <translation>它崩溃了。</translation>
    </message>
    <message>
        <source>Qt WebEngine is not installed.</source>
        <translation>未安装 Qt WebEngine。</translation>
    </message>
    <message>
        <source>This system does not let Chromium start its sandbox.</source>
        <translation>此系统不允许 Chromium 启动其沙箱。</translation>
    </message>
    <message>
        <source>The MCP server %1 asks you to open a page</source>
        <translation>MCP 服务器 %1 请你打开一个页面</translation>
    </message>
    <message>
        <source>The MCP server %1 asks you</source>
        <translation>MCP 服务器 %1 向你提问</translation>
    </message>
    <message>
        <source>Show servers</source>
        <translation>查看服务器</translation>
    </message>
    <message>
        <source>Dismiss the note about MCP servers</source>
        <translation>关闭关于 MCP 服务器的提示</translation>
    </message>
    <message>
        <source>MCP servers need your attention: %1</source>
        <translation>MCP 服务器需要你处理：%1</translation>
    </message>
    <message>
        <source>There is a mistake in %1.</source>
        <translation>%1 中有错误。</translation>
    </message>
    <message>
        <source>The MCP server %1 has failed.</source>
        <translation>MCP 服务器 %1 出错了。</translation>
    </message>
    <message>
        <source>The MCP server %1 needs you to sign in.</source>
        <translation>MCP 服务器 %1 需要你登录。</translation>
    </message>
    <message>
        <source>Chart</source>
        <translation>图表</translation>
    </message>
    <message>
        <source>Latest values: %1</source>
        <translation>最新值：%1</translation>
    </message>
    <message>
        <source>No data yet</source>
        <translation>暂无数据</translation>
    </message>
    <message>
        <source>What you enter goes to the plugin %1.</source>
        <translation>你输入的内容会交给插件 %1。</translation>
    </message>
    <message>
        <source>Submit</source>
        <translation>提交</translation>
    </message>
    <message>
        <source>List</source>
        <translation>列表</translation>
    </message>
    <message>
        <source>%1, expanded</source>
        <translation>%1，已展开</translation>
    </message>
    <message>
        <source>%1, collapsed</source>
        <translation>%1，已折叠</translation>
    </message>
    <message>
        <source>Table</source>
        <translation>表格</translation>
    </message>
    <message>
        <source>Progress</source>
        <translation>进度</translation>
    </message>
    <message>
        <source>This script is not an installed package.</source>
        <translation>此脚本不是已安装的包。</translation>
    </message>
    <message>
        <source>Focus</source>
        <translation>专注</translation>
    </message>
    <message>
        <source>The layout was not changed: %1</source>
        <translation>布局未能更改：%1</translation>
    </message>
    <message>
        <source>Choose a layout</source>
        <translation>选择布局</translation>
    </message>
    <message>
        <source>Layout</source>
        <translation>布局</translation>
    </message>
    <message>
        <source>Every window changes at once. Your own layouts are files in %1.</source>
        <translation>所有窗口会同时改变。你自己的布局是 %1 中的文件。</translation>
    </message>
    <message>
        <source>A layout names the plugins that make up the window.</source>
        <translation>布局指定由哪些插件组成窗口。</translation>
    </message>
    <message>
        <source>Choose a layout…</source>
        <translation>选择布局…</translation>
    </message>
    <message>
        <source>Enter or leave the focus layout</source>
        <translation>进入或退出专注布局</translation>
    </message>
    <message>
        <source>Scheduled prompts</source>
        <translation>定时提示词</translation>
    </message>
    <message>
        <source>Prompt</source>
        <translation>提示词</translation>
    </message>
    <message>
        <source>What to send to this session</source>
        <translation>要发送到此会话的内容</translation>
    </message>
    <message>
        <source>When</source>
        <translation>时间</translation>
    </message>
    <message>
        <source>When: in 10m, at 14:30, every 2h, every 1d at 09:00</source>
        <translation>时间：in 10m、at 14:30、every 2h、every 1d at 09:00</translation>
    </message>
    <message>
        <source>Graft sends them while it runs, with each session&apos;s own permissions. One that was missed is sent once, when Graft next starts.</source>
        <translation>Graft 在运行期间按各会话自己的权限发送它们。错过的会在 Graft 下次启动时补发一次。</translation>
    </message>
    <message>
        <source>Nothing is scheduled.</source>
        <translation>暂无定时提示词。</translation>
    </message>
    <message>
        <source>Schedule</source>
        <translation>定时发送</translation>
    </message>
    <message>
        <source>Show scheduled prompts</source>
        <translation>显示定时提示词</translation>
    </message>
    <message>
        <source>&quot;%1&quot; cannot be a shortcut: it needs Ctrl with Shift or Alt, as in Ctrl+Alt+B</source>
        <translation>“%1”不能用作快捷键：需要 Ctrl 加 Shift 或 Alt，例如 Ctrl+Alt+B</translation>
    </message>
    <message>
        <source>a trigger is one symbol, such as #</source>
        <translation>触发符是单个符号，例如 #</translation>
    </message>
    <message>
        <source>Plugin: %1</source>
        <translation>插件：%1</translation>
    </message>
    <message>
        <source>This plugin has stopped</source>
        <translation>此插件已停止</translation>
    </message>
    <message>
        <source>This plugin&apos;s view cannot be shown</source>
        <translation>无法显示此插件的视图</translation>
    </message>
    <message>
        <source>Nothing to show</source>
        <translation>没有可显示的内容</translation>
    </message>
    <message>
        <source>Close %1</source>
        <translation>关闭 %1</translation>
    </message>
    <message>
        <source>The plugin %1 failed: %2</source>
        <translation>插件 %1 出错：%2</translation>
    </message>
    <message>
        <source>it needs &quot;%1&quot;</source>
        <translation>它需要“%1”</translation>
    </message>
    <message>
        <source>Command or address</source>
        <translation>命令或地址</translation>
    </message>
    <message>
        <source>A program with its arguments, which runs outside the sandbox, or an http or https address.</source>
        <translation>一个程序及其参数（在沙箱外运行），或一个 http 或 https 地址。</translation>
    </message>
    <message>
        <source>Variables</source>
        <translation>变量</translation>
    </message>
    <message>
        <source>For a program. Saved values are not shown again.</source>
        <translation>用于程序。已保存的值不会再次显示。</translation>
    </message>
    <message>
        <source>Headers</source>
        <translation>请求头</translation>
    </message>
    <message>
        <source>For an address. ${NAME} stands for a variable of Graft&apos;s environment.</source>
        <translation>用于地址。${NAME} 表示 Graft 的环境变量。</translation>
    </message>
    <message>
        <source>Add a server</source>
        <translation>添加服务器</translation>
    </message>
    <message>
        <source>Servers as JSON</source>
        <translation>JSON 格式的服务器</translation>
    </message>
    <message>
        <source>Paste JSON</source>
        <translation>粘贴 JSON</translation>
    </message>
    <message>
        <source>As a server&apos;s instructions give it for Claude, Cursor or VS Code. Its programs run outside the sandbox.</source>
        <translation>即服务器说明中为 Claude、Cursor 或 VS Code 给出的配置。其中的程序在沙箱外运行。</translation>
    </message>
    <message>
        <source>MCP servers</source>
        <translation>MCP 服务器</translation>
    </message>
    <message>
        <source>They give the agent more tools, resources and prompts.</source>
        <translation>它们为智能体提供更多工具、资源和提示词。</translation>
    </message>
    <message>
        <source>In safe mode no server starts.</source>
        <translation>安全模式下不会启动任何服务器。</translation>
    </message>
    <message>
        <source>The servers in %1 wait for your trust. Choose Trust folder, under the message box.</source>
        <translation>%1 中的服务器在等待你的信任。请选择输入框下方的“信任文件夹”。</translation>
    </message>
    <message>
        <source>There is none yet. Add one here, or in %1.</source>
        <translation>暂无服务器。可在这里或 %1 中添加。</translation>
    </message>
    <message>
        <source>Add server</source>
        <translation>添加服务器</translation>
    </message>
    <message>
        <source>Manage MCP servers</source>
        <translation>管理 MCP 服务器</translation>
    </message>
    <message>
        <source>starting…</source>
        <translation>正在启动…</translation>
    </message>
    <message>
        <source>connected</source>
        <translation>已连接</translation>
    </message>
    <message>
        <source>needs a sign-in</source>
        <translation>需要登录</translation>
    </message>
    <message>
        <source>off</source>
        <translation>已关闭</translation>
    </message>
    <message>
        <source>Tools of %1</source>
        <translation>%1 的工具</translation>
    </message>
    <message>
        <source>Sign in</source>
        <translation>登录</translation>
    </message>
    <message>
        <source>Sign in to %1</source>
        <translation>登录 %1</translation>
    </message>
    <message>
        <source>Sign out</source>
        <translation>退出登录</translation>
    </message>
    <message>
        <source>Sign out of %1</source>
        <translation>退出 %1 的登录</translation>
    </message>
    <message>
        <source>What %1 has logged</source>
        <translation>%1 的日志</translation>
    </message>
    <message>
        <source>Read again</source>
        <translation>重新读取</translation>
    </message>
    <message numerus="yes">
        <source>%n tool(s)</source>
        <translation>
            <numerusform>%n 个工具</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%1 of %n tool(s)</source>
        <translation>
            <numerusform>%1 / %n 个工具</numerusform>
        </translation>
    </message>
    <message>
        <source>It has logged nothing yet.</source>
        <translation>暂无日志。</translation>
    </message>
    <message>
        <source>Asking the server…</source>
        <translation>正在询问服务器…</translation>
    </message>
    <message>
        <source>Go on in your browser. Stay on this page until you have.</source>
        <translation>请在浏览器中继续。完成之前请留在此页。</translation>
    </message>
    <message>
        <source>Open this address in your browser: %1</source>
        <translation>请在浏览器中打开此地址：%1</translation>
    </message>
    <message>
        <source>Its entry in mcp.json is deleted, with any keys that it holds.</source>
        <translation>它在 mcp.json 中的条目将被删除，其中的密钥也一并删除。</translation>
    </message>
    <message>
        <source>Remove server</source>
        <translation>移除服务器</translation>
    </message>
    <message>
        <source>Filter the tools</source>
        <translation>筛选工具</translation>
    </message>
    <message>
        <source>read-only</source>
        <translation>只读</translation>
    </message>
    <message>
        <source>Their own rules are in force, and their MCP servers and git hooks may run outside the sandbox.</source>
        <translation>这些文件夹自带的规则会生效，其 MCP 服务器和 git 钩子可以在沙箱外运行。</translation>
    </message>
    <message>
        <source>The sub-agent was not stopped: %1</source>
        <translation>子智能体未能停止：%1</translation>
    </message>
    <message>
        <source>Its changes are apart, on %1</source>
        <translation>它的更改单独放在 %1 上</translation>
    </message>
    <message>
        <source>Stop %1</source>
        <translation>停止 %1</translation>
    </message>
    <message>
        <source>Sub-agent</source>
        <translation>子智能体</translation>
    </message>
    <message>
        <source>Delegate to %1</source>
        <translation>委派给 %1</translation>
    </message>
    <message>
        <source>Back to the parent session</source>
        <translation>返回父会话</translation>
    </message>
    <message>
        <source>“%1” is waiting for your answer.</source>
        <translation>“%1”正在等你回答。</translation>
    </message>
    <message>
        <source>This sub-agent has at most the permissions of “%1”.</source>
        <translation>此子智能体的权限不超过“%1”。</translation>
    </message>
    <message>
        <source>This sub-agent has the model and permissions of “%1”.</source>
        <translation>此子智能体沿用“%1”的模型和权限。</translation>
    </message>
    <message>
        <source>Go there</source>
        <translation>前往</translation>
    </message>
    <message>
        <source>Stop the agent and its sub-agents</source>
        <translation>停止智能体及其子智能体</translation>
    </message>
    <message>
        <source>The sub-agents cannot be listed: %1</source>
        <translation>无法列出子智能体：%1</translation>
    </message>
    <message>
        <source>Sub-agents at work in the background: %1</source>
        <translation>正在后台工作的子智能体：%1</translation>
    </message>
    <message>
        <source>Stop all</source>
        <translation>全部停止</translation>
    </message>
    <message>
        <source>Message to</source>
        <translation>发消息给</translation>
    </message>
    <message>
        <source>List external agents</source>
        <translation>列出外部智能体</translation>
    </message>
    <message>
        <source>Result of</source>
        <translation>获取结果</translation>
    </message>
    <message>
        <source>List sub-agents</source>
        <translation>列出子智能体</translation>
    </message>
    <message>
        <source>Sub-agents</source>
        <translation>子智能体</translation>
    </message>
    <message>
        <source>Sub-agents appear here, and commands that the agent runs in the background, such as a server or a long build.</source>
        <translation>这里显示子智能体，以及智能体在后台运行的命令，例如服务器或耗时的构建。</translation>
    </message>
    <message>
        <source>New shell</source>
        <translation>新建 shell</translation>
    </message>
    <message>
        <source>The shell exited with %1.</source>
        <translation>shell 已退出，退出码 %1。</translation>
    </message>
    <message>
        <source>Terminal</source>
        <translation>终端</translation>
    </message>
    <message>
        <source>Go to the terminal, or back</source>
        <translation>转到终端，或返回</translation>
    </message>
    <message>
        <source>Report from a sub-agent</source>
        <translation>子智能体的报告</translation>
    </message>
    <message>
        <source>Instructions from the parent agent</source>
        <translation>父智能体的指令</translation>
    </message>
    <message>
        <source>Review its MCP servers…</source>
        <translation>查看其 MCP 服务器…</translation>
    </message>
    <message>
        <source>Trust this folder?</source>
        <translation>信任此文件夹？</translation>
    </message>
    <message>
        <source>Its .mcp.json starts these servers, outside the sandbox and with all your rights. The folder&apos;s other settings and its git hooks take effect too.</source>
        <translation>它的 .mcp.json 会在沙箱外以你的全部权限启动这些服务器。此文件夹的其他设置和 git 钩子也会生效。</translation>
    </message>
    <message>
        <source>MCP servers of this folder</source>
        <translation>此文件夹的 MCP 服务器</translation>
    </message>
    <message>
        <source>Trust and start</source>
        <translation>信任并启动</translation>
    </message>
    <message>
        <source>The worktree %1 is ready, but your message was not sent.</source>
        <translation>工作树 %1 已就绪，但你的消息未发送。</translation>
    </message>
    <message>
        <source>No worktree was made: %1</source>
        <translation>未能创建工作树：%1</translation>
    </message>
    <message>
        <source>This folder</source>
        <translation>此文件夹</translation>
    </message>
    <message>
        <source>Worktree: a new branch and folder, from the last commit</source>
        <translation>工作树：基于最近一次提交的新分支和文件夹</translation>
    </message>
    <message>
        <source>Making a worktree…</source>
        <translation>正在创建工作树…</translation>
    </message>
    <message>
        <source>Worktree</source>
        <translation>工作树</translation>
    </message>
    <message>
        <source>Work in: %1</source>
        <translation>工作位置：%1</translation>
    </message>
    <message>
        <source>New session in a worktree</source>
        <translation>在工作树中新建会话</translation>
    </message>
    <message>
        <source>Worktrees</source>
        <translation>工作树</translation>
    </message>
    <message>
        <source>Manage worktrees</source>
        <translation>管理工作树</translation>
    </message>
    <message>
        <source>Checkouts that Graft made for sessions and sub-agents. Each stays until you remove it.</source>
        <translation>Graft 为会话和子智能体创建的检出。在你移除之前会一直保留。</translation>
    </message>
    <message>
        <source>There is none. To work in one, choose Worktree under the message box of a new session.</source>
        <translation>暂无工作树。要使用工作树，请在新会话的输入框下方选择“工作树”。</translation>
    </message>
    <message>
        <source>Of %1. It may hold uncommitted work.</source>
        <translation>属于 %1。可能有未提交的工作。</translation>
    </message>
    <message>
        <source>Of %1. Everything is committed.</source>
        <translation>属于 %1。所有内容均已提交。</translation>
    </message>
    <message>
        <source>New session in %1</source>
        <translation>在 %1 中新建会话</translation>
    </message>
    <message>
        <source>Its folder is deleted, and whatever is not committed to a branch is lost. This cannot be undone.</source>
        <translation>它的文件夹将被删除，未提交到分支的内容都会丢失。此操作无法撤销。</translation>
    </message>
    <message>
        <source>Its folder is deleted, with the files that git ignores. Its branch stays unless it has been merged.</source>
        <translation>它的文件夹将被删除，包括被 git 忽略的文件。它的分支若尚未合并则会保留。</translation>
    </message>
    <message>
        <source>Discard the work</source>
        <translation>丢弃这些工作</translation>
    </message>
    <message>
        <source>Remove the worktree</source>
        <translation>移除工作树</translation>
    </message>
    <message>
        <source>Graft speaks versions 1 and 2 of ACP, and not version %1.</source>
        <translation>Graft 支持 ACP 版本 1 和 2，不支持版本 %1。</translation>
    </message>
    <message>
        <source>A session can be replayed only from its start.</source>
        <translation>会话只能从头重放。</translation>
    </message>
    <message>
        <source>Mode</source>
        <translation>模式</translation>
    </message>
    <message>
        <source>An idempotencyKey has 1 to 255 characters.</source>
        <translation>idempotencyKey 的长度须为 1 到 255 个字符。</translation>
    </message>
    <message>
        <source>Run this plugin?</source>
        <translation>运行此插件？</translation>
    </message>
    <message>
        <source>Scripts that draw in the window, and see what it shows of a session</source>
        <translation>在窗口中绘制内容、并能看到窗口所显示会话的脚本</translation>
    </message>
    <message>
        <source>Places that it fills in the window</source>
        <translation>它在窗口中填充的位置</translation>
    </message>
    <message>
        <source>It must be an email address.</source>
        <translation>必须是电子邮件地址。</translation>
    </message>
    <message>
        <source>It must be a whole address, such as https://example.com.</source>
        <translation>必须是完整的地址，例如 https://example.com。</translation>
    </message>
    <message>
        <source>It must be a date, such as 2030-12-31.</source>
        <translation>必须是日期，例如 2030-12-31。</translation>
    </message>
    <message>
        <source>It must be a date and time with a zone, such as 2030-12-31T09:30:00Z.</source>
        <translation>必须是带时区的日期和时间，例如 2030-12-31T09:30:00Z。</translation>
    </message>
    <message>
        <source>Type the whole value of %1 again.</source>
        <translation>请重新输入 %1 的完整值。</translation>
    </message>
    <message>
        <source>Queued</source>
        <translation>排队中</translation>
    </message>
    <message>
        <source>Finished</source>
        <translation>已完成</translation>
    </message>
    <message>
        <source>Interrupted</source>
        <translation>已中断</translation>
    </message>
    <message>
        <source>&quot;%1&quot; must be a string</source>
        <translation>“%1”必须是字符串</translation>
    </message>
    <message>
        <source>the plugin is not running</source>
        <translation>插件未运行</translation>
    </message>
    <message>
        <source>it is starting again; try once more</source>
        <translation>它正在重新启动；请再试一次</translation>
    </message>
    <message>
        <source>each limit must be at least 1, memoryMiB at least 50, and maxParallelCalls at most 1000</source>
        <translation>每项上限至少为 1，memoryMiB 至少为 50，maxParallelCalls 至多为 1000</translation>
    </message>
    <message>
        <source>&quot;%1&quot; cannot name a workflow: use up to 64 letters, digits, _ and -</source>
        <translation>“%1”不能用作工作流名称：请使用字母、数字、_ 和 -，最多 64 个字符</translation>
    </message>
    <message>
        <source>its args must be a JSON object</source>
        <translation>它的 args 必须是 JSON 对象</translation>
    </message>
    <message>
        <source>sub-agent “%1”</source>
        <translation>子智能体“%1”</translation>
    </message>
    <message>
        <source>&quot;%1&quot; is not a length of time up to a year. Write it like 90s, 10m, 1h30m or 7d.</source>
        <translation>“%1”不是一年以内的时长。请写成 90s、10m、1h30m 或 7d 的形式。</translation>
    </message>
    <message>
        <source>there is no plugin named &quot;%1&quot;</source>
        <translation>没有名为“%1”的插件</translation>
    </message>
    <message>
        <source>%1 needs these services, which are not loaded: %2</source>
        <translation>%1 需要以下尚未加载的服务：%2</translation>
    </message>
    <message>
        <source>expected a list of rows, each beginning with &quot;- &quot;</source>
        <translation>应为条目列表，每项以“- ”开头</translation>
    </message>
    <message>
        <source>Graft runs without the chosen UI preset: %1</source>
        <translation>Graft 未使用所选的界面预设：%1</translation>
    </message>
    <message>
        <source>%1 has no file %2.yml</source>
        <translation>%1 中没有文件 %2.yml</translation>
    </message>
    <message>
        <source>%1: the row %2 is essential</source>
        <translation>%1：条目 %2 是必需的</translation>
    </message>
    <message>
        <source>The request has been answered already.</source>
        <translation>此请求已被回答。</translation>
    </message>
    <message>
        <source>The header &quot;%1&quot; cannot be sent with that value.</source>
        <translation>请求头“%1”不能以该值发送。</translation>
    </message>
    <message>
        <source>Cannot listen on port %1</source>
        <translation>无法在端口 %1 上监听</translation>
    </message>
    <message>
        <source>%1 (required)</source>
        <translation>%1（必填）</translation>
    </message>
    <message>
        <source>Open in browser</source>
        <translation>在浏览器中打开</translation>
    </message>
    <message>
        <source>Accept</source>
        <translation>接受</translation>
    </message>
    <message>
        <source>Decline</source>
        <translation>拒绝</translation>
    </message>
    <message>
        <source>Never type a password or key here.</source>
        <translation>切勿在此输入密码或密钥。</translation>
    </message>
    <message>
        <source>Address</source>
        <translation>地址</translation>
    </message>
    <message>
        <source>The page is on %1</source>
        <translation>此页面位于 %1</translation>
    </message>
    <message>
        <source>That name has letters that may imitate another site&apos;s.</source>
        <translation>该名称中的字母可能在仿冒其他网站。</translation>
    </message>
    <message>
        <source>Check the marked fields.</source>
        <translation>请检查标出的字段。</translation>
    </message>
    <message>
        <source>No browser could be opened.</source>
        <translation>无法打开浏览器。</translation>
    </message>
    <message>
        <source>This window cannot show a node of the type “%1”.</source>
        <translation>此窗口无法显示“%1”类型的节点。</translation>
    </message>
    <message>
        <source>Terminal screen</source>
        <translation>终端屏幕</translation>
    </message>
    <message>
        <source>Paste</source>
        <translation>粘贴</translation>
    </message>
    <message>
        <source>A theme has no colour called &quot;%1&quot;. Its colours are: %2.</source>
        <translation>主题中没有名为“%1”的颜色。可用的颜色有：%2。</translation>
    </message>
    <message>
        <source>idleMs and answerLimitMs must be at least 1</source>
        <translation>idleMs 和 answerLimitMs 至少为 1</translation>
    </message>
    <message>
        <source>ignoring an update from %1: %2</source>
        <translation>已忽略来自 %1 的更新：%2</translation>
    </message>
    <message>
        <source>%1 made a session without an id.</source>
        <translation>%1 创建的会话没有 id。</translation>
    </message>
    <message>
        <source>%1 has no choice of models. Its one model is named &quot;%2&quot;.</source>
        <translation>%1 不能选择模型。它唯一的模型名为“%2”。</translation>
    </message>
    <message>
        <source>%1 has no reasoning effort for the model &quot;%2&quot;. Choose the model without one.</source>
        <translation>%1 的模型“%2”不支持推理强度。选择该模型时请不要指定强度。</translation>
    </message>
    <message>
        <source>%1 has no option &quot;%2&quot; that may be set. Its options are: [%3]</source>
        <translation>%1 没有可设置的选项“%2”。它的选项有：[%3]</translation>
    </message>
    <message>
        <source>%1 does not offer %2 for &quot;%3&quot;. It offers: %4</source>
        <translation>%1 的“%3”不能设为 %2。可选值：%4</translation>
    </message>
    <message>
        <source>There is no agent &quot;%1&quot;. Add it in Settings → Agents.</source>
        <translation>没有智能体“%1”。请在“设置 → 智能体”中添加。</translation>
    </message>
    <message>
        <source>%1 is disabled. Enable it in Settings → Agents, or choose another model.</source>
        <translation>%1 已停用。请在“设置 → 智能体”中启用，或选择其他模型。</translation>
    </message>
    <message>
        <source>All the models of %1 are hidden.</source>
        <translation>%1 的所有模型都已隐藏。</translation>
    </message>
    <message>
        <source>%1 So it cannot be held to reading only.</source>
        <translation>%1因此无法将它限制为只读。</translation>
    </message>
    <message>
        <source>Have the agent shorten its own context</source>
        <translation>让智能体缩短自己的上下文</translation>
    </message>
    <message>
        <source>This agent keeps its own context, and offers no way to compact it.</source>
        <translation>此智能体自行管理上下文，且不支持压缩。</translation>
    </message>
    <message>
        <source>Give the agent a new session, with the visible conversation</source>
        <translation>让智能体带着可见的对话开始新会话</translation>
    </message>
    <message>
        <source>The agent starts a new session with your next message.</source>
        <translation>智能体将在你发送下一条消息时开始新会话。</translation>
    </message>
    <message>
        <source>%1 was stopped, because its permissions were narrowed. Send a message to go on.</source>
        <translation>%1 因权限被收窄而停止。发送消息即可继续。</translation>
    </message>
    <message>
        <source>The agent&apos;s session could not be restored. Send a message to try again, or /restart-agent to give it a new one.
%1</source>
        <translation>无法恢复智能体的会话。发送消息可重试，或用 /restart-agent 为它新建会话。
%1</translation>
    </message>
    <message>
        <source>%1 no longer offers what was chosen for: %2</source>
        <translation>%1 不再提供以下选项的所选值：%2</translation>
    </message>
    <message>
        <source>%1 is set to run outside the sandbox.</source>
        <translation>%1 被设为在沙箱外运行。</translation>
    </message>
    <message>
        <source>%1 runs outside the sandbox, because its profile is your home folder.</source>
        <translation>%1 在沙箱外运行，因为它的配置目录是你的主文件夹。</translation>
    </message>
    <message>
        <source>%1 has no command. Give it one in Settings → Agents.</source>
        <translation>%1 没有命令。请在“设置 → 智能体”中填写。</translation>
    </message>
    <message>
        <source>%1 was not started, since there is no sandbox for it. Install bubblewrap, or set the agent to run outside the sandbox. %2</source>
        <translation>%1 未启动，因为没有可用的沙箱。请安装 bubblewrap，或将该智能体设为在沙箱外运行。%2</translation>
    </message>
    <message>
        <source>%1 exited with code %2.</source>
        <translation>%1 已退出，退出码 %2。</translation>
    </message>
    <message>
        <source>%1 was killed by signal %2.</source>
        <translation>%1 被信号 %2 终止。</translation>
    </message>
    <message>
        <source>%1 could not be started: %2</source>
        <translation>%1 无法启动：%2</translation>
    </message>
    <message>
        <source>%1
Its last output:
%2</source>
        <translation>%1
它最后的输出：
%2</translation>
    </message>
    <message>
        <source>%1 did not answer %2 in time.</source>
        <translation>%1 未及时响应 %2。</translation>
    </message>
    <message>
        <source>%1 needs you to sign in, in Settings → Agents. It says: %2</source>
        <translation>%1 需要你在“设置 → 智能体”中登录。它的提示：%2</translation>
    </message>
    <message>
        <source>%1 reports error %2: %3</source>
        <translation>%1 报告了错误 %2：%3</translation>
    </message>
    <message>
        <source>%1 closed its output.</source>
        <translation>%1 关闭了输出。</translation>
    </message>
    <message>
        <source>%1 does this itself, inside its sandbox, which has the network.</source>
        <translation>%1 会在自己的沙箱内自行执行此操作，该沙箱可以联网。</translation>
    </message>
    <message>
        <source>%1 does this itself, with your full rights.</source>
        <translation>%1 会以你的全部权限自行执行此操作。</translation>
    </message>
    <message>
        <source>The sandbox of %1 stays as it is, so this works only if it has Graft do it. Otherwise, give the session wider permissions.</source>
        <translation>%1 的沙箱保持不变，因此只有它交由 Graft 执行时才会成功。否则请放宽此会话的权限。</translation>
    </message>
    <message>
        <source>%1 reached its limit of requests in a turn. Send a message to go on.</source>
        <translation>%1 已达到每轮的请求上限。发送消息即可继续。</translation>
    </message>
    <message>
        <source>%1 refused to go on.</source>
        <translation>%1 拒绝继续。</translation>
    </message>
    <message>
        <source>%1 ended its turn for the reason &quot;%2&quot;.</source>
        <translation>%1 结束了本轮，原因是“%2”。</translation>
    </message>
    <message>
        <source>Only acp_delegate can start an external agent.</source>
        <translation>只有 acp_delegate 能启动外部智能体。</translation>
    </message>
    <message>
        <source>Plan mode is switched off.</source>
        <translation>计划模式已停用。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; cannot name a preset: use up to 64 small letters, digits and hyphens</source>
        <translation>“%1”不能用作预设名称：请使用小写字母、数字和连字符，最多 64 个字符</translation>
    </message>
    <message>
        <source>There is no preset &quot;%1&quot;: %2 does not exist.</source>
        <translation>没有预设“%1”：%2 不存在。</translation>
    </message>
    <message>
        <source>This session began with the preset &quot;%1&quot;, and keeps it. Start a new session to use another.</source>
        <translation>此会话以预设“%1”开始，不能更换。要使用其他预设，请新建会话。</translation>
    </message>
    <message>
        <source>The session has just begun with another preset. Try again.</source>
        <translation>此会话刚刚以另一个预设开始。请重试。</translation>
    </message>
    <message>
        <source>Keep working until an objective is met</source>
        <translation>持续工作，直到达成目标</translation>
    </message>
    <message>
        <source>[--rounds N] [--cost USD] [--time 1h] objective</source>
        <translation>[--rounds N] [--cost USD] [--time 1h] 目标</translation>
    </message>
    <message>
        <source>&quot;%1&quot; cannot name a plugin: use up to 50 lowercase letters, digits and -</source>
        <translation>“%1”不能用作插件名称：请使用小写字母、数字和 -，最多 50 个字符</translation>
    </message>
    <message>
        <source>%1 is past the limit of %2 versions</source>
        <translation>%1 超过了 %2 个版本的上限</translation>
    </message>
    <message>
        <source>there is no dynamic plugin %1</source>
        <translation>没有动态插件 %1</translation>
    </message>
    <message>
        <source>%1 has no version %2</source>
        <translation>%1 没有版本 %2</translation>
    </message>
    <message>
        <source>a half is larger than the limit of %1 KiB</source>
        <translation>宿主端或窗口端的代码超过了 %1 KiB 的上限</translation>
    </message>
    <message>
        <source>the window did not answer</source>
        <translation>窗口没有响应</translation>
    </message>
    <message>
        <source>%1 needs a number from %2 to %3, not &quot;%4&quot;.</source>
        <translation>%1 需要 %2 到 %3 之间的数字，而不是“%4”。</translation>
    </message>
    <message>
        <source>A goal has no option %1. It has --rounds, --cost, --tokens and --time.</source>
        <translation>目标没有选项 %1。可用的有 --rounds、--cost、--tokens 和 --time。</translation>
    </message>
    <message>
        <source>The goal has used its budget of %1 US dollars.</source>
        <translation>目标已用完 %1 美元的预算。</translation>
    </message>
    <message>
        <source>The goal has used its budget of %1 tokens.</source>
        <translation>目标已用完 %1 token 的预算。</translation>
    </message>
    <message>
        <source>The goal has run out of time.</source>
        <translation>目标的时间已用完。</translation>
    </message>
    <message>
        <source>The goal has used all of its rounds.</source>
        <translation>目标的轮数已用完。</translation>
    </message>
    <message>
        <source>Working, in round %1 of %2, on: %3</source>
        <translation>正在进行第 %1 轮（共 %2 轮）：%3</translation>
    </message>
    <message>
        <source>Completed in round %1 of %2: %3</source>
        <translation>已在第 %1 轮完成（共 %2 轮）：%3</translation>
    </message>
    <message>
        <source>Halted in round %1 of %2, until /goal resume: %3</source>
        <translation>已在第 %1 轮停下（共 %2 轮），用 /goal resume 继续：%3</translation>
    </message>
    <message>
        <source>A sub-agent cannot have a goal of its own.</source>
        <translation>子智能体不能有自己的目标。</translation>
    </message>
    <message>
        <source>There is no goal. To set one, write /goal and what is to be achieved.</source>
        <translation>当前没有目标。要设定目标，请输入 /goal 和要达成的事。</translation>
    </message>
    <message>
        <source>The goal is cleared.</source>
        <translation>目标已清除。</translation>
    </message>
    <message>
        <source>Say what is to be achieved, as in: /goal All tests pass</source>
        <translation>请说明要达成什么，例如：/goal 所有测试通过</translation>
    </message>
    <message>
        <source>An objective has at most %1 KiB. Put the details in a file, and name that.</source>
        <translation>目标最多 %1 KiB。请把细节写入文件，再指明该文件。</translation>
    </message>
    <message>
        <source>The goal is complete. To set another, write /goal and what is to be achieved.</source>
        <translation>目标已完成。要设定新目标，请输入 /goal 和要达成的事。</translation>
    </message>
    <message>
        <source>/goal resume takes only options, not &quot;%1&quot;.</source>
        <translation>/goal resume 只接受选项，不接受“%1”。</translation>
    </message>
    <message>
        <source>This session&apos;s preset leaves out the tool update_goal, so a goal could not end.</source>
        <translation>此会话的预设不含工具 update_goal，目标将无法结束。</translation>
    </message>
    <message>
        <source>The agent&apos;s preset, such as minimal, in place of the default.</source>
        <translation>智能体的预设，例如 minimal，用来代替默认预设。</translation>
    </message>
    <message>
        <source>Work in a new git worktree of this folder, on a branch of its own.</source>
        <translation>在此文件夹的新 git 工作树中工作，使用单独的分支。</translation>
    </message>
    <message>
        <source>--worktree starts a new session, so it goes with neither --continue nor --session</source>
        <translation>--worktree 会新建会话，因此不能与 --continue 或 --session 同用</translation>
    </message>
    <message>
        <source>The goal is not met. %1</source>
        <translation>目标未达成。%1</translation>
    </message>
    <message>
        <source>Working in %1, on the branch %2.
</source>
        <translation>正在 %1 中工作，分支为 %2。
</translation>
    </message>
    <message>
        <source>%1 is not of the type %2</source>
        <translation>%1 不是 %2 类型</translation>
    </message>
    <message>
        <source>its result was too large to keep</source>
        <translation>它的结果过大，未能保留</translation>
    </message>
    <message>
        <source>its page is larger than the limit of %1 bytes</source>
        <translation>它的页面超过了 %1 字节的上限</translation>
    </message>
    <message>
        <source>this session has no MCP server named &quot;%1&quot;</source>
        <translation>此会话没有名为“%1”的 MCP 服务器</translation>
    </message>
    <message>
        <source>this session has no such app</source>
        <translation>此会话没有这个应用</translation>
    </message>
    <message>
        <source>ignoring %1: %2</source>
        <translation>已忽略 %1：%2</translation>
    </message>
    <message>
        <source>It speaks the version &quot;%1&quot; of MCP, which Graft does not.</source>
        <translation>它使用 MCP 的“%1”版本，而 Graft 不支持该版本。</translation>
    </message>
    <message>
        <source>Its answer is not a JSON object.</source>
        <translation>它的响应不是 JSON 对象。</translation>
    </message>
    <message>
        <source>It needs you to sign in.</source>
        <translation>它需要你登录。</translation>
    </message>
    <message>
        <source>It needs you to sign in again, for more rights.</source>
        <translation>它需要你重新登录，以获得更多权限。</translation>
    </message>
    <message>
        <source>It redirects to %1. If you trust that address, make it the server&apos;s URL.</source>
        <translation>它重定向到 %1。如果你信任该地址，请将其设为服务器的 URL。</translation>
    </message>
    <message>
        <source>The server sent nothing for %1 ms, its toolCallTimeoutMs. The request was cancelled, but may have taken effect.</source>
        <translation>服务器在 %1 毫秒（其 toolCallTimeoutMs）内没有发送任何内容。请求已取消，但可能已经生效。</translation>
    </message>
    <message>
        <source>The server still wants more input after %1 rounds.</source>
        <translation>经过 %1 轮后，服务器仍要求更多输入。</translation>
    </message>
    <message>
        <source>The server&apos;s task ended as &quot;%1&quot;. %2</source>
        <translation>服务器的任务以“%1”状态结束。%2</translation>
    </message>
    <message>
        <source>The session was not closed: %1</source>
        <translation>会话未能关闭：%1</translation>
    </message>
    <message>
        <source>Its answer is not MCP. Check its URL.</source>
        <translation>它的响应不是 MCP。请检查其 URL。</translation>
    </message>
    <message>
        <source>The connection broke before the answer came.</source>
        <translation>收到响应之前连接已断开。</translation>
    </message>
    <message>
        <source>It has ended the session.</source>
        <translation>它已结束会话。</translation>
    </message>
    <message>
        <source>It answered with HTTP status %1. %2</source>
        <translation>它返回了 HTTP 状态 %1。%2</translation>
    </message>
    <message>
        <source>%1 is cut after %2 items.</source>
        <translation>%1 在 %2 项之后被截断。</translation>
    </message>
    <message>
        <source>an MCP server needs a serverName</source>
        <translation>MCP 服务器需要 serverName</translation>
    </message>
    <message>
        <source>an MCP server needs either a command, for stdio, or a url, for streamable-http</source>
        <translation>MCP 服务器需要 command（用于 stdio）或 url（用于 streamable-http）</translation>
    </message>
    <message>
        <source>the limits and delays of an MCP server must be above zero</source>
        <translation>MCP 服务器的各项上限和延迟必须大于零</translation>
    </message>
    <message>
        <source>Its schema has an x-mcp-header under %1.</source>
        <translation>它的 schema 在 %1 下含有 x-mcp-header。</translation>
    </message>
    <message>
        <source>Its schema has an x-mcp-header that is not valid: &quot;%1&quot;.</source>
        <translation>它的 schema 含有无效的 x-mcp-header：“%1”。</translation>
    </message>
    <message>
        <source>A plugin that it needs was unloaded.</source>
        <translation>它所需的某个插件已被卸载。</translation>
    </message>
    <message>
        <source>It did not answer, and is tried again without server/discover.</source>
        <translation>它没有响应，将不使用 server/discover 重试。</translation>
    </message>
    <message>
        <source>It was not ready within %1 ms, its startTimeoutMs.</source>
        <translation>它未在 %1 毫秒（其 startTimeoutMs）内就绪。</translation>
    </message>
    <message>
        <source>the MCP server %1 is not available: %2</source>
        <translation>MCP 服务器 %1 不可用：%2</translation>
    </message>
    <message>
        <source>Connected with MCP %1.</source>
        <translation>已通过 MCP %1 连接。</translation>
    </message>
    <message>
        <source>The MCP server %1 needs a sign-in.</source>
        <translation>MCP 服务器 %1 需要登录。</translation>
    </message>
    <message>
        <source>The MCP server %1 is not connected. %2</source>
        <translation>MCP 服务器 %1 未连接。%2</translation>
    </message>
    <message>
        <source>The MCP server %1 is off.</source>
        <translation>MCP 服务器 %1 已关闭。</translation>
    </message>
    <message>
        <source>The MCP server %1 stopped before it answered. %2</source>
        <translation>MCP 服务器 %1 在响应之前停止了。%2</translation>
    </message>
    <message>
        <source>The MCP server %1 was stopped before it answered.</source>
        <translation>MCP 服务器 %1 在响应之前被停止。</translation>
    </message>
    <message>
        <source>It closed its output.</source>
        <translation>它关闭了输出。</translation>
    </message>
    <message>
        <source>It exited with code %1.</source>
        <translation>它已退出，退出码 %1。</translation>
    </message>
    <message>
        <source>It was killed by signal %1.</source>
        <translation>它被信号 %1 终止。</translation>
    </message>
    <message>
        <source>It is not started, because Graft already runs under %1 levels of MCP servers.</source>
        <translation>它未启动，因为 Graft 已嵌套在 %1 层 MCP 服务器之下。</translation>
    </message>
    <message>
        <source>Usage: graft mcp list [--json]
       graft mcp login | logout NAME</source>
        <translation>用法：graft mcp list [--json]
      graft mcp login | logout NAME</translation>
    </message>
    <message numerus="yes">
        <source>connected, with %n tool(s)</source>
        <translation>
            <numerusform>已连接，有 %n 个工具</numerusform>
        </translation>
    </message>
    <message>
        <source>needs a sign-in: graft mcp login %1</source>
        <translation>需要登录：graft mcp login %1</translation>
    </message>
    <message>
        <source>failed: %1</source>
        <translation>失败：%1</translation>
    </message>
    <message>
        <source>This folder has no MCP servers. Add one in Settings, or in %1.
</source>
        <translation>此文件夹没有 MCP 服务器。可在设置或 %1 中添加。
</translation>
    </message>
    <message>
        <source>Open this page in a browser on this machine:
</source>
        <translation>请在本机的浏览器中打开此页面：
</translation>
    </message>
    <message>
        <source>%1 is a program on this machine, which has no sign-in</source>
        <translation>%1 是本机上的程序，无需登录</translation>
    </message>
    <message>
        <source>there is no MCP server %1; graft mcp list names them</source>
        <translation>没有 MCP 服务器 %1；可用 graft mcp list 查看</translation>
    </message>
    <message>
        <source>signing in needs the plugin mcp-oauth</source>
        <translation>登录需要插件 mcp-oauth</translation>
    </message>
    <message>
        <source>declined a request of the MCP server %1, which only the window can answer: %2</source>
        <translation>已拒绝 MCP 服务器 %1 的一个请求，只有窗口才能回答它：%2</translation>
    </message>
    <message>
        <source>The server no longer waits for this answer.</source>
        <translation>服务器已不再等待此回答。</translation>
    </message>
    <message>
        <source>If not, what should Graft do instead?</source>
        <translation>如果不同意，Graft 应该怎么做？</translation>
    </message>
    <message>
        <source>Your own answer</source>
        <translation>你自己的回答</translation>
    </message>
    <message>
        <source>Working in the session %1</source>
        <translation>正在会话 %1 中工作</translation>
    </message>
    <message>
        <source>the definition has no %1</source>
        <translation>定义中缺少 %1</translation>
    </message>
    <message>
        <source>There is no server %1 to sign in to.</source>
        <translation>没有可登录的服务器 %1。</translation>
    </message>
    <message>
        <source>%1 takes no new clients. Register Graft there, and give the server an oauth.clientId.</source>
        <translation>%1 不接受新客户端。请在那里注册 Graft，并为服务器设置 oauth.clientId。</translation>
    </message>
    <message>
        <source>%1 gave Graft no client id.</source>
        <translation>%1 没有向 Graft 提供客户端 id。</translation>
    </message>
    <message>
        <source>%1 gave no bearer token.</source>
        <translation>%1 没有提供 Bearer 令牌。</translation>
    </message>
    <message>
        <source>You can close this page and go back to Graft.</source>
        <translation>你可以关闭此页面并返回 Graft。</translation>
    </message>
    <message>
        <source>This is not the sign-in that Graft is waiting for.</source>
        <translation>这不是 Graft 正在等待的登录。</translation>
    </message>
    <message>
        <source>The sign-in was not finished in time.</source>
        <translation>登录未及时完成。</translation>
    </message>
    <message>
        <source>The answer to the sign-in did not come from %1.</source>
        <translation>登录的响应并非来自 %1。</translation>
    </message>
    <message>
        <source>The sign-in was refused: %1</source>
        <translation>登录被拒绝：%1</translation>
    </message>
    <message>
        <source>The server asks for a sign-in to another server, &quot;%1&quot;.</source>
        <translation>服务器要求登录另一个服务器“%1”。</translation>
    </message>
    <message>
        <source>The server does not say where to sign in.</source>
        <translation>服务器没有说明在哪里登录。</translation>
    </message>
    <message>
        <source>%1 does not say how to sign in. If the server takes a key, give it as an Authorization header.</source>
        <translation>%1 没有说明如何登录。如果服务器使用密钥，请通过 Authorization 请求头提供。</translation>
    </message>
    <message>
        <source>The issuer %1 claims to be another, &quot;%2&quot;.</source>
        <translation>签发方 %1 自称是另一个签发方“%2”。</translation>
    </message>
    <message>
        <source>The server names the issuer %1 in place of %2. If that is right, give it as the server&apos;s oauth.issuer.</source>
        <translation>服务器指定的签发方是 %1 而不是 %2。如果无误，请将其设为服务器的 oauth.issuer。</translation>
    </message>
    <message>
        <source>oauth.clientCredentials needs a clientId and a clientSecret.</source>
        <translation>oauth.clientCredentials 需要 clientId 和 clientSecret。</translation>
    </message>
    <message>
        <source>%1 does not offer PKCE, without which a sign-in is not safe.</source>
        <translation>%1 不支持 PKCE，没有它登录并不安全。</translation>
    </message>
    <message>
        <source>The server wants the scope &quot;%1&quot;, which the sign-in asked for and did not get.</source>
        <translation>服务器需要权限范围“%1”，登录时已请求但未获得。</translation>
    </message>
    <message>
        <source>A server elsewhere may not have the sign-in go to this machine, as &quot;%1&quot; would.</source>
        <translation>远程服务器不得把登录引向本机，而“%1”会这样做。</translation>
    </message>
    <message>
        <source>Signing in needs https addresses, and &quot;%1&quot; is not one.</source>
        <translation>登录需要 https 地址，而“%1”不是。</translation>
    </message>
    <message>
        <source>%1 did not answer in time.</source>
        <translation>%1 未及时响应。</translation>
    </message>
    <message>
        <source>%1 gave no usable answer (HTTP %2).</source>
        <translation>%1 没有给出可用的响应（HTTP %2）。</translation>
    </message>
    <message>
        <source>This command needs a value for %1. Its arguments are: %2</source>
        <translation>此命令需要 %1 的值。它的参数有：%2</translation>
    </message>
    <message>
        <source>The prompt has more than %1 images.</source>
        <translation>提示词中的图片超过 %1 张。</translation>
    </message>
    <message>
        <source>The server gave an empty prompt.</source>
        <translation>服务器给出的提示词是空的。</translation>
    </message>
    <message>
        <source>The prompt is over the limit of %1 bytes.</source>
        <translation>提示词超过了 %1 字节的上限。</translation>
    </message>
    <message>
        <source>%1: type its %2</source>
        <translation>%1：请输入其 %2</translation>
    </message>
    <message>
        <source>there is no MCP server named %1</source>
        <translation>没有名为 %1 的 MCP 服务器</translation>
    </message>
    <message>
        <source>the server gave no content</source>
        <translation>服务器没有给出内容</translation>
    </message>
    <message>
        <source>this would be Graft inside Graft, %1 deep: give graft mcp-server a --profile that does not name it</source>
        <translation>这会让 Graft 嵌套运行 %1 层：请为 graft mcp-server 指定一个不包含它自身的 --profile</translation>
    </message>
    <message>
        <source>%1 is too wide to serve unasked: name a project with --folder</source>
        <translation>%1 范围太大，不会默认提供服务：请用 --folder 指定项目</translation>
    </message>
    <message>
        <source>&quot;%1&quot; is not an option of graft mcp-server</source>
        <translation>“%1”不是 graft mcp-server 的选项</translation>
    </message>
    <message>
        <source>a port is a number up to 65535, not &quot;%1&quot;</source>
        <translation>端口是不超过 65535 的数字，而不是“%1”</translation>
    </message>
    <message>
        <source>the token in %1 must have at least %2 characters</source>
        <translation>%1 中的令牌至少要有 %2 个字符</translation>
    </message>
    <message>
        <source>Serving MCP. Callers need the bearer token in %1.
</source>
        <translation>正在提供 MCP 服务。调用方需要 %1 中的 Bearer 令牌。
</translation>
    </message>
    <message>
        <source>Lets another agent use Graft, over standard input and output.</source>
        <translation>让其他智能体通过标准输入输出使用 Graft。</translation>
    </message>
    <message>
        <source>Serve this folder in place of the current one. May be repeated.</source>
        <translation>为此文件夹提供服务，而不是当前文件夹。可重复指定。</translation>
    </message>
    <message>
        <source>Serve HTTP on 127.0.0.1 instead, at PORT or a free port, and print the URL.</source>
        <translation>改为在 127.0.0.1 的 PORT 或空闲端口上提供 HTTP 服务，并输出 URL。</translation>
    </message>
    <message>
        <source>Usage: graft mcp-server [--folder DIR]… [--http [PORT]]</source>
        <translation>用法：graft mcp-server [--folder DIR]… [--http [PORT]]</translation>
    </message>
    <message>
        <source>There is a server named %1 already.</source>
        <translation>已有名为 %1 的服务器。</translation>
    </message>
    <message>
        <source>There is no server named %1 any more.</source>
        <translation>名为 %1 的服务器已不存在。</translation>
    </message>
    <message>
        <source>This names no server. Give each a name, as in %1</source>
        <translation>其中没有指明任何服务器。请为每个服务器命名，例如 %1</translation>
    </message>
    <message>
        <source>Graft does not speak the old &quot;sse&quot; transport. Use &quot;type&quot;: &quot;http&quot; with the server&apos;s Streamable HTTP address, which often ends in /mcp</source>
        <translation>Graft 不支持旧的 &quot;sse&quot; 传输方式。请使用 &quot;type&quot;: &quot;http&quot; 和服务器的 Streamable HTTP 地址，该地址通常以 /mcp 结尾</translation>
    </message>
    <message>
        <source>&quot;type&quot; must be &quot;stdio&quot; or &quot;http&quot;</source>
        <translation>&quot;type&quot; 必须是 &quot;stdio&quot; 或 &quot;http&quot;</translation>
    </message>
    <message>
        <source>it needs either a &quot;command&quot; or a &quot;url&quot;</source>
        <translation>它需要 &quot;command&quot; 或 &quot;url&quot;</translation>
    </message>
    <message>
        <source>its type needs a &quot;%1&quot;</source>
        <translation>它的类型需要 &quot;%1&quot;</translation>
    </message>
    <message>
        <source>a server needs a name</source>
        <translation>服务器需要名称</translation>
    </message>
    <message>
        <source>it must be an object with a &quot;command&quot; or a &quot;url&quot;</source>
        <translation>它必须是含有 &quot;command&quot; 或 &quot;url&quot; 的对象</translation>
    </message>
    <message>
        <source>Graft does not read &quot;envFile&quot;. Put the variables under &quot;env&quot;</source>
        <translation>Graft 不读取 &quot;envFile&quot;。请把变量写在 &quot;env&quot; 下</translation>
    </message>
    <message>
        <source>Graft does not ask for %1. Write the value, or name a variable as in ${TOKEN}</source>
        <translation>Graft 不会询问 %1 的值。请直接写出值，或像 ${TOKEN} 这样指定变量</translation>
    </message>
    <message>
        <source>${workspaceFolder} works only in a folder&apos;s .mcp.json</source>
        <translation>${workspaceFolder} 只能用在文件夹的 .mcp.json 中</translation>
    </message>
    <message>
        <source>the variable %1 was not set when Graft started</source>
        <translation>Graft 启动时未设置变量 %1</translation>
    </message>
    <message>
        <source>it must hold a JSON object with &quot;mcpServers&quot;</source>
        <translation>它必须是含有 &quot;mcpServers&quot; 的 JSON 对象</translation>
    </message>
    <message>
        <source>line %1: &quot;%2&quot; must be an object, with a key for each server</source>
        <translation>第 %1 行：“%2”必须是对象，每个服务器对应一个键</translation>
    </message>
    <message>
        <source>&quot;%1&quot; cannot be the name of a server</source>
        <translation>“%1”不能用作服务器名称</translation>
    </message>
    <message>
        <source>a file can name at most %1 servers</source>
        <translation>一个文件最多列出 %1 个服务器</translation>
    </message>
    <message>
        <source>another server has the same name</source>
        <translation>已有同名的服务器</translation>
    </message>
    <message>
        <source>line %1: %2</source>
        <translation>第 %1 行：%2</translation>
    </message>
    <message>
        <source>its servers start once you trust the folder</source>
        <translation>信任此文件夹后，其服务器才会启动</translation>
    </message>
    <message>
        <source>Here it replaces your own server of this name.</source>
        <translation>在这里，它会取代你自己的同名服务器。</translation>
    </message>
    <message>
        <source>%1 will not start: %2</source>
        <translation>%1 不会启动：%2</translation>
    </message>
    <message>
        <source>nothing was saved, because %1 must be repaired first: %2</source>
        <translation>未保存任何内容，因为需要先修复 %1：%2</translation>
    </message>
    <message>
        <source>the MCP server %1 is still starting; its tools will come when it is ready</source>
        <translation>MCP 服务器 %1 仍在启动；就绪后即可使用其工具</translation>
    </message>
    <message>
        <source>The provider refused its definition. %1</source>
        <translation>提供商拒绝了它的定义。%1</translation>
    </message>
    <message>
        <source>The provider refused the definition of %1, so that tool is set aside.</source>
        <translation>提供商拒绝了 %1 的定义，因此该工具已被搁置。</translation>
    </message>
    <message>
        <source>The provider refused the tools, so those of MCP servers are now found by search.</source>
        <translation>提供商拒绝了这些工具，因此 MCP 服务器的工具现改为通过搜索查找。</translation>
    </message>
    <message>
        <source>The MCP server %1 does not mark this tool as read-only</source>
        <translation>MCP 服务器 %1 未将此工具标为只读</translation>
    </message>
    <message>
        <source>The server works outside the sandbox.</source>
        <translation>该服务器在沙箱外工作。</translation>
    </message>
    <message>
        <source>there is already an MCP server named &quot;%1&quot;</source>
        <translation>已有名为“%1”的 MCP 服务器</translation>
    </message>
    <message>
        <source>%1: a preset cannot leave out %2, which enforces what an agent may do</source>
        <translation>%1：预设不能去掉 %2，它负责限制智能体的权限</translation>
    </message>
    <message>
        <source>%1. To give the preset its own, put the rows that provide and use it in a group with &quot;isolate: { %2: true }&quot;</source>
        <translation>%1。要让预设拥有自己的一份，请把提供和使用它的条目放入带有 &quot;isolate: { %2: true }&quot; 的组中</translation>
    </message>
    <message>
        <source>Standard</source>
        <translation>标准</translation>
    </message>
    <message>
        <source>Every tool, skill and plugin of the profile</source>
        <translation>配置方案中的全部工具、技能和插件</translation>
    </message>
    <message>
        <source>Minimal</source>
        <translation>精简</translation>
    </message>
    <message>
        <source>A shell and files, with no skills and no compaction</source>
        <translation>只有 shell 和文件，没有技能，也不压缩上下文</translation>
    </message>
    <message>
        <source>Code mode</source>
        <translation>代码模式</translation>
    </message>
    <message>
        <source>Can also call its tools from a script</source>
        <translation>还可以通过脚本调用工具</translation>
    </message>
    <message>
        <source>Creator</source>
        <translation>创作者</translation>
    </message>
    <message>
        <source>Can also write and run plugins for Graft</source>
        <translation>还可以为 Graft 编写并运行插件</translation>
    </message>
    <message>
        <source>cannot copy %1: %2</source>
        <translation>无法复制 %1：%2</translation>
    </message>
    <message>
        <source>%1 has changed since you opened it. Copy your text, and open it again.</source>
        <translation>%1 在你打开之后已被更改。请复制你的文本，再重新打开。</translation>
    </message>
    <message>
        <source>The name &quot;%1&quot; is taken by %2.</source>
        <translation>名称“%1”已被 %2 占用。</translation>
    </message>
    <message>
        <source>The preset &quot;%1&quot; comes with Graft. Change a copy of it.</source>
        <translation>预设“%1”是 Graft 自带的。请修改它的副本。</translation>
    </message>
    <message>
        <source>Arguments that begin with { must be a JSON object: %1</source>
        <translation>以 { 开头的参数必须是 JSON 对象：%1</translation>
    </message>
    <message>
        <source>The workflow in %1 cannot run: %2</source>
        <translation>%1 中的工作流无法运行：%2</translation>
    </message>
    <message>
        <source>Nothing is scheduled. Try: /schedule in 10m Check the build</source>
        <translation>暂无定时提示词。可以试试：/schedule in 10m 检查构建</translation>
    </message>
    <message>
        <source>There is no scheduled prompt &quot;%1&quot;.</source>
        <translation>没有定时提示词“%1”。</translation>
    </message>
    <message>
        <source>The scheduled prompt is removed.</source>
        <translation>定时提示词已移除。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; is no part of a time.</source>
        <translation>“%1”不是时间的一部分。</translation>
    </message>
    <message>
        <source>retryAfterMs must be at least 1, not %1</source>
        <translation>retryAfterMs 至少为 1，而不是 %1</translation>
    </message>
    <message>
        <source>Send a prompt later, once or repeatedly</source>
        <translation>稍后发送提示词，可单次或重复</translation>
    </message>
    <message>
        <source>in 10m | at 14:30 | every 2h, then the prompt</source>
        <translation>in 10m | at 14:30 | every 2h，后接提示词</translation>
    </message>
    <message>
        <source>its id, prompt or times are not valid</source>
        <translation>它的 id、提示词或时间无效</translation>
    </message>
    <message>
        <source>%1: %2 is skipped: %3</source>
        <translation>%1：已跳过 %2：%3</translation>
    </message>
    <message>
        <source>It is sent only while the profile %1 is in use.</source>
        <translation>只有在使用配置方案 %1 时才会发送。</translation>
    </message>
    <message>
        <source>Say what is to be sent, as in: /schedule in 10m Check the build</source>
        <translation>请说明要发送什么，例如：/schedule in 10m 检查构建</translation>
    </message>
    <message>
        <source>A scheduled prompt has at most %1 KiB. Put the details in a file, and name that.</source>
        <translation>定时提示词最多 %1 KiB。请把细节写入文件，再指明该文件。</translation>
    </message>
    <message>
        <source>A prompt cannot be scheduled for a sub-agent.</source>
        <translation>不能为子智能体设置定时提示词。</translation>
    </message>
    <message>
        <source>There are already %1 scheduled prompts. Remove one first.</source>
        <translation>已有 %1 条定时提示词。请先移除一条。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; is not a time. Write it like 14:30 or 2030-01-31 09:00.</source>
        <translation>“%1”不是时间。请写成 14:30 或 2030-01-31 09:00 的形式。</translation>
    </message>
    <message>
        <source>That time has passed, or the clocks skip it.</source>
        <translation>该时间已过，或因时钟调整而不存在。</translation>
    </message>
    <message>
        <source>A prompt can repeat once a minute at most.</source>
        <translation>提示词最多每分钟重复一次。</translation>
    </message>
    <message>
        <source>Say when, like &quot;in 10m&quot;, &quot;at 14:30&quot; or &quot;every 1d at 09:00&quot;.</source>
        <translation>请说明时间，例如“in 10m”、“at 14:30”或“every 1d at 09:00”。</translation>
    </message>
    <message>
        <source>Once, at %1</source>
        <translation>单次，时间为 %1</translation>
    </message>
    <message>
        <source>Every %1, next at %2</source>
        <translation>每 %1 一次，下次为 %2</translation>
    </message>
    <message>
        <source>a name, title or label has at most %1 bytes</source>
        <translation>名称、标题或标签最多 %1 字节</translation>
    </message>
    <message>
        <source>a view has at most %1 levels</source>
        <translation>一个视图最多 %1 层</translation>
    </message>
    <message>
        <source>a view has at most %1 nodes</source>
        <translation>一个视图最多 %1 个节点</translation>
    </message>
    <message>
        <source>a view has at most %1 items, rows, points and lines of code</source>
        <translation>一个视图的列表项、表格行、数据点和代码行合计最多 %1 个</translation>
    </message>
    <message>
        <source>a view has at most %1 bytes of text and Markdown</source>
        <translation>一个视图的文本和 Markdown 最多 %1 字节</translation>
    </message>
    <message>
        <source>a node&apos;s type is one of %1</source>
        <translation>节点的类型须为以下之一：%1</translation>
    </message>
    <message>
        <source>a text has at most %1 bytes; a code node can have more</source>
        <translation>text 节点最多 %1 字节；code 节点可以更长</translation>
    </message>
    <message>
        <source>its text is not a unified diff: no line begins with &quot;@@ -&quot;</source>
        <translation>它的文本不是统一格式的差异：没有以“@@ -”开头的行</translation>
    </message>
    <message>
        <source>a table has at most %1 columns</source>
        <translation>一个表格最多 %1 列</translation>
    </message>
    <message>
        <source>a row has more cells than the %1 columns</source>
        <translation>某一行的单元格多于 %1 列</translation>
    </message>
    <message>
        <source>its schema needs &quot;properties&quot;</source>
        <translation>它的 schema 需要 &quot;properties&quot;</translation>
    </message>
    <message>
        <source>a form cannot ask for a secret; declare it in the host half&apos;s settings</source>
        <translation>表单不能索取机密；请在宿主端的设置中声明</translation>
    </message>
    <message>
        <source>a form cannot have a &quot;pattern&quot;; check the value in onSubmit</source>
        <translation>表单不能含有 &quot;pattern&quot;；请在 onSubmit 中检查值</translation>
    </message>
    <message>
        <source>a chart has at most %1 series</source>
        <translation>一个图表最多 %1 个系列</translation>
    </message>
    <message>
        <source>a series has at most %1 values</source>
        <translation>一个系列最多 %1 个值</translation>
    </message>
    <message>
        <source>its data must be the bytes of a file or their base64, not an address</source>
        <translation>它的 data 必须是文件的字节或其 base64，而不是地址</translation>
    </message>
    <message>
        <source>its name must have a slash, as in &quot;my-plugin/footer&quot;</source>
        <translation>它的名称必须含有斜杠，例如“my-plugin/footer”</translation>
    </message>
    <message>
        <source>there is no slot &quot;%1&quot;. The slots are %2</source>
        <translation>没有插槽“%1”。可用的插槽有 %2</translation>
    </message>
    <message>
        <source>a view has at most %1 bytes</source>
        <translation>一个视图最多 %1 字节</translation>
    </message>
    <message>
        <source>an entry has at most %1 bytes</source>
        <translation>一个条目最多 %1 字节</translation>
    </message>
    <message>
        <source>an entry of %1 has no &quot;%2&quot;; it has key, order, %3</source>
        <translation>%1 的条目没有“%2”；它有 key、order、%3</translation>
    </message>
    <message>
        <source>an entry of %1 needs &quot;%2&quot;</source>
        <translation>%1 的条目需要“%2”</translation>
    </message>
    <message>
        <source>the plugin has withdrawn this</source>
        <translation>插件已撤回此项</translation>
    </message>
    <message>
        <source>an answer has at most %1 bytes</source>
        <translation>一个响应最多 %1 字节</translation>
    </message>
    <message>
        <source>%1 already has an entry with the key &quot;%2&quot;</source>
        <translation>%1 已有键为“%2”的条目</translation>
    </message>
    <message>
        <source>a row has at most %1 entries</source>
        <translation>一个插件条目最多填充 %1 项</translation>
    </message>
    <message>
        <source>%1 can be filled only in answer to a click or a command</source>
        <translation>%1 只能在响应点击或命令时填充</translation>
    </message>
    <message>
        <source>the views of a row have at most %1 nodes together</source>
        <translation>一个插件条目的所有视图合计最多 %1 个节点</translation>
    </message>
    <message>
        <source>the instance %1 is already running</source>
        <translation>实例 %1 已在运行</translation>
    </message>
    <message>
        <source>only a client row can fill a slot</source>
        <translation>只有窗口端的条目才能填充插槽</translation>
    </message>
    <message>
        <source>Script plugins and code mode run only in a sandbox, and there is none. Install bubblewrap. %1</source>
        <translation>脚本插件和代码模式只在沙箱中运行，而当前没有沙箱。请安装 bubblewrap。%1</translation>
    </message>
    <message>
        <source>Script plugins and code mode need Node.js %1 or later. Install the package nodejs, or get it from nodejs.org. %2</source>
        <translation>脚本插件和代码模式需要 Node.js %1 或更高版本。请安装 nodejs 软件包，或从 nodejs.org 获取。%2</translation>
    </message>
    <message>
        <source>Worktrees are switched off.</source>
        <translation>工作树功能已停用。</translation>
    </message>
    <message>
        <source>The provider %1 has been unloaded.</source>
        <translation>提供者 %1 已被卸载。</translation>
    </message>
    <message>
        <source>This sub-agent is waiting in line. Send a message once it has started.</source>
        <translation>此子智能体正在排队。请在它开始后再发送消息。</translation>
    </message>
    <message>
        <source>maxDepth and maxConcurrent must be at least 1</source>
        <translation>maxDepth 和 maxConcurrent 至少为 1</translation>
    </message>
    <message>
        <source>This terminal has been closed.</source>
        <translation>此终端已关闭。</translation>
    </message>
    <message>
        <source>An external agent keeps its own context, which Graft cannot measure.</source>
        <translation>外部智能体自行管理上下文，Graft 无法统计。</translation>
    </message>
    <message>
        <source>Another session made this plugin.</source>
        <translation>此插件由另一个会话创建。</translation>
    </message>
    <message>
        <source>it is larger than %1 MiB</source>
        <translation>它大于 %1 MiB</translation>
    </message>
    <message>
        <source>%1 is not in a git repository, so it can have no worktree.</source>
        <translation>%1 不在 git 仓库中，因此无法创建工作树。</translation>
    </message>
    <message>
        <source>%1 has no commit yet, so it can have no worktree.</source>
        <translation>%1 还没有提交，因此无法创建工作树。</translation>
    </message>
    <message>
        <source>%1 is not a worktree that Graft made.</source>
        <translation>%1 不是 Graft 创建的工作树。</translation>
    </message>
    <message>
        <source>“%1” is at work in this worktree. Stop it first.</source>
        <translation>“%1”正在此工作树中工作。请先停止它。</translation>
    </message>
    <message>
        <source>The worktree may hold work that is not committed, so it was kept.</source>
        <translation>此工作树可能有未提交的工作，因此已保留。</translation>
    </message>
    <message>
        <source>cannot remove %1: %2</source>
        <translation>无法移除 %1：%2</translation>
    </message>
    <message>
        <source>Automatic</source>
        <translation>自动</translation>
    </message>
    <message>
        <source>Options of the agent</source>
        <translation>智能体的选项</translation>
    </message>
    <message>
        <source>Agent settings</source>
        <translation>智能体设置</translation>
    </message>
    <message>
        <source>Use an external agent</source>
        <translation>使用外部智能体</translation>
    </message>
    <message>
        <source>Set up an agent…</source>
        <translation>设置智能体…</translation>
    </message>
    <message>
        <source>Asking the agent for its models…</source>
        <translation>正在向智能体获取模型列表…</translation>
    </message>
    <message>
        <source>%1 It has your full rights, even in a read-only session or in plan mode.</source>
        <translation>%1即使在只读会话或计划模式下，它也拥有你的全部权限。</translation>
    </message>
    <message>
        <source>Choose the agent&apos;s options</source>
        <translation>选择智能体的选项</translation>
    </message>
    <message>
        <source>Default (%1)</source>
        <translation>默认（%1）</translation>
    </message>
    <message>
        <source>not checked yet</source>
        <translation>尚未检查</translation>
    </message>
    <message>
        <source>checking…</source>
        <translation>正在检查…</translation>
    </message>
    <message>
        <source>ready</source>
        <translation>就绪</translation>
    </message>
    <message>
        <source>default</source>
        <translation>默认</translation>
    </message>
    <message>
        <source>no sandbox</source>
        <translation>无沙箱</translation>
    </message>
    <message>
        <source>ACP %1</source>
        <translation>ACP %1</translation>
    </message>
    <message>
        <source>Filter the models</source>
        <translation>筛选模型</translation>
    </message>
    <message>
        <source>Check</source>
        <translation>检查</translation>
    </message>
    <message>
        <source>Check %1</source>
        <translation>检查 %1</translation>
    </message>
    <message>
        <source>More</source>
        <translation>更多</translation>
    </message>
    <message>
        <source>More for %1</source>
        <translation>%1 的更多操作</translation>
    </message>
    <message>
        <source>Switch or re-authenticate</source>
        <translation>切换账号或重新登录</translation>
    </message>
    <message>
        <source>Update from the Registry</source>
        <translation>从注册表更新</translation>
    </message>
    <message>
        <source>Duplicate</source>
        <translation>创建副本</translation>
    </message>
    <message>
        <source>Its entry in acp-agents.json has a mistake.</source>
        <translation>它在 acp-agents.json 中的条目有错误。</translation>
    </message>
    <message numerus="yes">
        <source>%1 of %n model(s)</source>
        <translation>
            <numerusform>%1 / %n 个模型</numerusform>
        </translation>
    </message>
    <message>
        <source>Its profile folder, %1, holds its sign-in and its sessions.</source>
        <translation>它的配置目录 %1 中存有其登录信息和会话。</translation>
    </message>
    <message>
        <source>Its profile folder, %1, stays.</source>
        <translation>它的配置目录 %1 会保留。</translation>
    </message>
    <message>
        <source>Its settings and secrets are deleted. Your conversations stay.</source>
        <translation>它的设置和机密将被删除。你的对话会保留。</translation>
    </message>
    <message>
        <source>Delete the profile folder too</source>
        <translation>同时删除配置目录</translation>
    </message>
    <message>
        <source>Remove agent</source>
        <translation>移除智能体</translation>
    </message>
    <message>
        <source>A program that speaks ACP, without its arguments.</source>
        <translation>支持 ACP 的程序，不含参数。</translation>
    </message>
    <message>
        <source>Arguments</source>
        <translation>参数</translation>
    </message>
    <message>
        <source>Secrets</source>
        <translation>机密</translation>
    </message>
    <message>
        <source>Variables such as keys. They are kept with Graft&apos;s own keys, and not shown again.</source>
        <translation>密钥之类的变量。它们与 Graft 自己的密钥一同保存，不会再次显示。</translation>
    </message>
    <message>
        <source>Profile folder</source>
        <translation>配置目录</translation>
    </message>
    <message>
        <source>The agent&apos;s home, for its sign-in and sessions. Leave it empty for a folder of its own.</source>
        <translation>智能体的主目录，存放其登录信息和会话。留空则使用单独的文件夹。</translation>
    </message>
    <message>
        <source>Keep it in the sandbox</source>
        <translation>限制在沙箱中</translation>
    </message>
    <message>
        <source>If this is off, it has your full rights, whatever a session&apos;s permissions are.</source>
        <translation>关闭后，无论会话的权限如何，它都拥有你的全部权限。</translation>
    </message>
    <message>
        <source>Add an agent</source>
        <translation>添加智能体</translation>
    </message>
    <message>
        <source>As a download</source>
        <translation>直接下载</translation>
    </message>
    <message>
        <source>Through %1</source>
        <translation>通过 %1</translation>
    </message>
    <message>
        <source>Add and start</source>
        <translation>添加并启动</translation>
    </message>
    <message>
        <source>Update and start</source>
        <translation>更新并启动</translation>
    </message>
    <message>
        <source>How to run it</source>
        <translation>运行方式</translation>
    </message>
    <message>
        <source>By %1</source>
        <translation>作者：%1</translation>
    </message>
    <message>
        <source>Licence and terms</source>
        <translation>许可证和条款</translation>
    </message>
    <message>
        <source>Downloads</source>
        <translation>将下载</translation>
    </message>
    <message>
        <source>SHA-256, which is checked</source>
        <translation>SHA-256（会校验）</translation>
    </message>
    <message>
        <source>Runs</source>
        <translation>将运行</translation>
    </message>
    <message>
        <source>Installing…</source>
        <translation>正在安装…</translation>
    </message>
    <message>
        <source>Checking and unpacking…</source>
        <translation>正在校验并解压…</translation>
    </message>
    <message>
        <source>Downloaded %1…</source>
        <translation>已下载 %1…</translation>
    </message>
    <message>
        <source>Install it although it has no checksum to verify</source>
        <translation>没有可验证的校验和，仍然安装</translation>
    </message>
    <message>
        <source>Add by command</source>
        <translation>通过命令添加</translation>
    </message>
    <message>
        <source>Agents</source>
        <translation>智能体</translation>
    </message>
    <message>
        <source>Other coding agents, to choose like a model or hand tasks to.</source>
        <translation>其他编程智能体，可以像模型一样选用，也可以向其委派任务。</translation>
    </message>
    <message>
        <source>%1 Nothing is saved until you have mended the file.</source>
        <translation>%1 修复该文件之前不会保存任何内容。</translation>
    </message>
    <message>
        <source>Add from Registry</source>
        <translation>从注册表添加</translation>
    </message>
    <message>
        <source>Manage agents</source>
        <translation>管理智能体</translation>
    </message>
    <message>
        <source>Search the Registry</source>
        <translation>搜索注册表</translation>
    </message>
    <message>
        <source>ACP Registry</source>
        <translation>ACP 注册表</translation>
    </message>
    <message>
        <source>Agents by other makers. Nothing runs until you have seen what will.</source>
        <translation>其他作者的智能体。在你看过将运行的内容之前，不会运行任何东西。</translation>
    </message>
    <message>
        <source>This is an older copy. %1</source>
        <translation>这是较旧的副本。%1</translation>
    </message>
    <message>
        <source>The Registry cannot be read. %1 Choose Refresh to try again.</source>
        <translation>无法读取注册表。%1 选择“刷新”可重试。</translation>
    </message>
    <message>
        <source>No agent matches.</source>
        <translation>没有匹配的智能体。</translation>
    </message>
    <message>
        <source>Not for this system</source>
        <translation>不支持此系统</translation>
    </message>
    <message>
        <source>Update…</source>
        <translation>更新…</translation>
    </message>
    <message>
        <source>Add…</source>
        <translation>添加…</translation>
    </message>
    <message>
        <source>Choose %1</source>
        <translation>选择 %1</translation>
    </message>
    <message>
        <source>Starting the agent…</source>
        <translation>正在启动智能体…</translation>
    </message>
    <message>
        <source>Choose how to sign in.</source>
        <translation>请选择登录方式。</translation>
    </message>
    <message>
        <source>Waiting for the agent. Stay on this page until it is done.</source>
        <translation>正在等待智能体。完成之前请留在此页。</translation>
    </message>
    <message>
        <source>Follow the steps in the terminal.</source>
        <translation>请按终端中的步骤操作。</translation>
    </message>
    <message>
        <source>Checking that it worked…</source>
        <translation>正在确认是否成功…</translation>
    </message>
    <message>
        <source>Cancel the sign-in</source>
        <translation>取消登录</translation>
    </message>
    <message>
        <source>What %1 has printed</source>
        <translation>%1 的输出</translation>
    </message>
    <message>
        <source>You are signed in.</source>
        <translation>你已登录。</translation>
    </message>
    <message>
        <source>You were signed in already.</source>
        <translation>你此前已经登录。</translation>
    </message>
    <message>
        <source>Continue with %1</source>
        <translation>使用 %1 继续</translation>
    </message>
    <message>
        <source>Where to get this</source>
        <translation>获取方式</translation>
    </message>
    <message>
        <source>Sign-in terminal</source>
        <translation>登录终端</translation>
    </message>
    <message>
        <source>%1 asks you to open a page</source>
        <translation>%1 请你打开一个页面</translation>
    </message>
    <message>
        <source>%1 asks you</source>
        <translation>%1 向你提问</translation>
    </message>
    <message>
        <source>Open the page on %1</source>
        <translation>打开 %1 上的页面</translation>
    </message>
    <message>
        <source>An id may have only letters, digits, - and _.</source>
        <translation>id 只能包含字母、数字、- 和 _。</translation>
    </message>
    <message>
        <source>It has no command.</source>
        <translation>它没有命令。</translation>
    </message>
    <message>
        <source>%1 (off)</source>
        <translation>%1（已关闭）</translation>
    </message>
    <message>
        <source>no models known yet</source>
        <translation>暂无已知模型</translation>
    </message>
    <message>
        <source>Usage: graft agent list</source>
        <translation>用法：graft agent list</translation>
    </message>
    <message>
        <source>Always allow in this folder</source>
        <translation>在此文件夹中始终允许</translation>
    </message>
    <message>
        <source>A lasting answer saves: %1</source>
        <translation>长期允许将保存规则：%1</translation>
    </message>
    <message>
        <source>Custom</source>
        <translation>自定义</translation>
    </message>
    <message>
        <source>Preset</source>
        <translation>预设</translation>
    </message>
    <message>
        <source>A session keeps the preset that it began with.</source>
        <translation>会话始终使用开始时的预设。</translation>
    </message>
    <message>
        <source>This session has no option &quot;%1&quot;.</source>
        <translation>此会话没有选项“%1”。</translation>
    </message>
    <message>
        <source>The option &quot;%1&quot; cannot be set to %2.</source>
        <translation>选项“%1”不能设为 %2。</translation>
    </message>
    <message>
        <source>The MCP server &quot;%1&quot; cannot be used: %2</source>
        <translation>无法使用 MCP 服务器“%1”：%2</translation>
    </message>
    <message>
        <source>MCP servers need the plugin mcp.</source>
        <translation>MCP 服务器需要插件 mcp。</translation>
    </message>
    <message>
        <source>The cwd must be an absolute path, not &quot;%1&quot;.</source>
        <translation>cwd 必须是绝对路径，而不是“%1”。</translation>
    </message>
    <message>
        <source>Run graft and add a provider under Settings → Models, or give this agent a key such as DEEPSEEK_API_KEY in the editor&apos;s settings.</source>
        <translation>请运行 graft 并在“设置 → 模型”中添加提供商，或在编辑器的设置中为此智能体提供 DEEPSEEK_API_KEY 之类的密钥。</translation>
    </message>
    <message>
        <source>The only way to sign in is &quot;%1&quot;.</source>
        <translation>唯一的登录方式是“%1”。</translation>
    </message>
    <message>
        <source>This editor has signed out of Graft.</source>
        <translation>此编辑器已退出 Graft 的登录。</translation>
    </message>
    <message>
        <source>Graft has no method %1.</source>
        <translation>Graft 没有方法 %1。</translation>
    </message>
    <message>
        <source>This connection is initialized already.</source>
        <translation>此连接已初始化。</translation>
    </message>
    <message>
        <source>Use a key from Graft&apos;s settings</source>
        <translation>使用 Graft 设置中的密钥</translation>
    </message>
    <message>
        <source>Graft has no model to use yet.</source>
        <translation>Graft 还没有可用的模型。</translation>
    </message>
    <message>
        <source>This is not a cursor that Graft gave.</source>
        <translation>这不是 Graft 给出的游标。</translation>
    </message>
    <message>
        <source>This session is a sub-agent&apos;s. Open the one that started it.</source>
        <translation>此会话属于子智能体。请打开启动它的会话。</translation>
    </message>
    <message>
        <source>This session belongs to the folder %1.</source>
        <translation>此会话属于文件夹 %1。</translation>
    </message>
    <message>
        <source>Images need the plugin subprocess.</source>
        <translation>图片需要插件 subprocess。</translation>
    </message>
    <message>
        <source>An image of the prompt cannot be used: %1</source>
        <translation>提示词中有一张图片无法使用：%1</translation>
    </message>
    <message>
        <source>A prompt may have text, images and files, and nothing else.</source>
        <translation>提示词只能包含文本、图片和文件。</translation>
    </message>
    <message>
        <source>This session was rewound. Open it again to see what the model sees.</source>
        <translation>此会话已被回退。请重新打开，以查看模型看到的内容。</translation>
    </message>
    <message>
        <source>This took too long, so the agent was stopped. Try again.</source>
        <translation>用时过长，智能体已被停止。请重试。</translation>
    </message>
    <message>
        <source>This was ended by another request for the same agent.</source>
        <translation>此操作已被针对同一智能体的另一个请求终止。</translation>
    </message>
    <message>
        <source>It still works after signing out, perhaps with a key among its variables.</source>
        <translation>退出登录后它仍然可用，可能是它的变量中有密钥。</translation>
    </message>
    <message>
        <source>The sign-in no longer waits for this answer.</source>
        <translation>登录已不再等待此回答。</translation>
    </message>
    <message>
        <source>Graft cannot install a file like %1.</source>
        <translation>Graft 无法安装 %1 这类文件。</translation>
    </message>
    <message>
        <source>The download does not have the Registry&apos;s checksum, so nothing was installed. Its SHA-256 is %1.</source>
        <translation>下载的文件与注册表的校验和不符，因此未安装任何内容。它的 SHA-256 是 %1。</translation>
    </message>
    <message>
        <source>The download has no program %1.</source>
        <translation>下载的文件中没有程序 %1。</translation>
    </message>
    <message>
        <source>Another agent is being installed. Try again when that is done.</source>
        <translation>正在安装另一个智能体。请在其完成后重试。</translation>
    </message>
    <message>
        <source>The Registry&apos;s entry has changed. Go back, refresh the list and look at it again.</source>
        <translation>注册表中的条目已更改。请返回，刷新列表后重新查看。</translation>
    </message>
    <message>
        <source>This download has no checksum, so it is installed only if you accept that.</source>
        <translation>此下载没有校验和，只有你接受这一点才会安装。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; has the wrong form</source>
        <translation>“%1”的格式不正确</translation>
    </message>
    <message>
        <source>This needs npx, which is not installed. Install Node.js with npm first.</source>
        <translation>需要 npx，但尚未安装。请先安装 Node.js 和 npm。</translation>
    </message>
    <message>
        <source>This needs uvx, which is not installed. Install uv, the Python tool, first.</source>
        <translation>需要 uvx，但尚未安装。请先安装 Python 工具 uv。</translation>
    </message>
    <message>
        <source>The ACP Registry&apos;s entry %1 is left out: %2</source>
        <translation>已略过 ACP 注册表的条目 %1：%2</translation>
    </message>
    <message>
        <source>%1 is not a list of agents</source>
        <translation>%1 不是智能体列表</translation>
    </message>
    <message>
        <source>The agent still asks for a sign-in.</source>
        <translation>智能体仍要求登录。</translation>
    </message>
    <message>
        <source>This agent offers no way to sign in from here. Give it a key among its secrets.</source>
        <translation>此智能体不支持从这里登录。请在它的机密中提供密钥。</translation>
    </message>
    <message>
        <source>This way needs a terminal, and the plugin &quot;terminals&quot; is off.</source>
        <translation>此方式需要终端，而插件“terminals”已停用。</translation>
    </message>
    <message>
        <source>The sign-in ended with the exit code %1.</source>
        <translation>登录已结束，退出码 %1。</translation>
    </message>
    <message>
        <source>There is no agent %1 any more.</source>
        <translation>智能体 %1 已不存在。</translation>
    </message>
    <message>
        <source>An agent needs a name and a command.</source>
        <translation>智能体需要名称和命令。</translation>
    </message>
    <message>
        <source>%1 cannot be the name of a variable.</source>
        <translation>%1 不能用作变量名。</translation>
    </message>
    <message>
        <source>%1: &quot;agents&quot; must be an object, with an entry for each id</source>
        <translation>%1：&quot;agents&quot; 必须是对象，每个 id 对应一个条目</translation>
    </message>
    <message>
        <source>There is an agent %1 already.</source>
        <translation>已有智能体 %1。</translation>
    </message>
    <message>
        <source>This command is for an editor to start. It now waits for ACP messages.
</source>
        <translation>此命令应由编辑器启动。它正在等待 ACP 消息。
</translation>
    </message>
    <message>
        <source>Makes Graft the agent of an editor, over the Agent Client Protocol on standard input and output.</source>
        <translation>通过标准输入输出上的 Agent Client Protocol，让 Graft 充当编辑器的智能体。</translation>
    </message>
    <message>
        <source>The model of new sessions, in place of the default.</source>
        <translation>新会话的模型，用来代替默认模型。</translation>
    </message>
    <message>
        <source>Usage: graft acp [--model PROVIDER/ID]</source>
        <translation>用法：graft acp [--model PROVIDER/ID]</translation>
    </message>
    <message>
        <source>&quot;%1&quot; is not an option of graft acp</source>
        <translation>“%1”不是 graft acp 的选项</translation>
    </message>
    <message>
        <source>This is a task for %1.</source>
        <translation>这是交给 %1 的任务。</translation>
    </message>
    <message>
        <source>The agent %1 asks you to open a page</source>
        <translation>智能体 %1 请你打开一个页面</translation>
    </message>
    <message>
        <source>The agent %1 asks you</source>
        <translation>智能体 %1 向你提问</translation>
    </message>
    <message>
        <source>Saving starts it once, to ask what it offers.</source>
        <translation>保存时会启动它一次，以获取它提供的功能。</translation>
    </message>
    <message>
        <source>It runs in a sandbox, but can read most of your files and has the network. Add it only if you trust its makers.</source>
        <translation>它在沙箱中运行，但可以读取你的大部分文件，也可以联网。请仅在信任其作者时添加。</translation>
    </message>
    <message>
        <source>The sandbox of this machine has no terminals. Install bubblewrap, or sign in another way.</source>
        <translation>本机的沙箱不支持终端。请安装 bubblewrap，或换一种方式登录。</translation>
    </message>
    <message>
        <source>Let an agent do this task without the sandbox?</source>
        <translation>让智能体在沙箱外执行此任务？</translation>
    </message>
    <message>
        <source>This question is already closed, or is being asked in a terminal, an editor or another profile.</source>
        <translation>此问题已关闭，或正在终端、编辑器或另一个配置方案中询问。</translation>
    </message>
    <message>
        <source>%1 (from %2)</source>
        <translation>%1（来自 %2）</translation>
    </message>
    <message>
        <source>Usage:
  graft [--model PROVIDER/ID] [DIR]   open the window
  graft --machine HOST [DIR]          open it on a folder of another machine
  graft tui [OPTIONS] [DIR]           work in this terminal
  graft run [OPTIONS] PROMPT          run one turn with no window
  graft session COMMAND               list, search, export, fork or remove sessions
  graft plugin COMMAND                add, update, remove or write plugins
  graft profile COMMAND               list, create, copy or choose profiles
  graft mcp COMMAND                   list MCP servers, and sign in to them
  graft mcp-server [OPTIONS]          let another agent use Graft over MCP
  graft agent list                    list the external agents
  graft acp [--model PROVIDER/ID]     be the agent of an editor, such as Zed
  graft doctor                        say which sandbox is in force
  graft host [--stdio]                serve windows; a window starts it by itself
  graft --dump-config                 print both plugin trees
  graft --version

--profile NAME, --patch FILE and --safe-mode (shipped plugins only) go with any of them.
graft COMMAND --help says more.
</source>
        <translation>用法：
  graft [--model PROVIDER/ID] [DIR]   打开窗口
  graft --machine HOST [DIR]          在窗口中打开另一台机器上的文件夹
  graft tui [OPTIONS] [DIR]           在此终端中工作
  graft run [OPTIONS] PROMPT          不开窗口，运行一轮对话
  graft session COMMAND               列出、搜索、导出、分叉或删除会话
  graft plugin COMMAND                添加、更新、移除或编写插件
  graft profile COMMAND               列出、创建、复制或选用配置方案
  graft mcp COMMAND                   列出并登录 MCP 服务器
  graft mcp-server [OPTIONS]          让其他智能体通过 MCP 使用 Graft
  graft agent list                    列出外部智能体
  graft acp [--model PROVIDER/ID]     充当 Zed 等编辑器的智能体
  graft doctor                        显示当前生效的沙箱
  graft host [--stdio]                为窗口提供服务；窗口会自行启动它
  graft --dump-config                 输出两棵插件树
  graft --version

以上命令均可加 --profile NAME、--patch FILE 和 --safe-mode（只运行自带插件）。
详情见 graft COMMAND --help。
</translation>
    </message>
    <message>
        <source>The model of new sessions.</source>
        <translation>新会话使用的模型。</translation>
    </message>
    <message>
        <source>Open this session, also if a window has it open.</source>
        <translation>打开此会话，即使已有窗口打开了它。</translation>
    </message>
    <message>
        <source>Open the folder&apos;s latest session.</source>
        <translation>打开此文件夹最近的会话。</translation>
    </message>
    <message>
        <source>Talk to the ACP agent that this command starts.</source>
        <translation>与此命令启动的 ACP 智能体对话。</translation>
    </message>
    <message>
        <source>That agent&apos;s HOME, for its sign-in.</source>
        <translation>该智能体的 HOME，用于其登录。</translation>
    </message>
    <message>
        <source>Reach that machine with this command instead.</source>
        <translation>改用此命令连接那台机器。</translation>
    </message>
    <message>
        <source>Usage: graft tui [OPTIONS] [DIR]</source>
        <translation>用法：graft tui [OPTIONS] [DIR]</translation>
    </message>
    <message>
        <source>--%1 and --%2 do not go together</source>
        <translation>--%1 和 --%2 不能同时使用</translation>
    </message>
    <message>
        <source>graft tui needs a terminal that can show a full screen; use graft run in a script or a pipe</source>
        <translation>graft tui 需要能全屏显示的终端；在脚本或管道中请使用 graft run</translation>
    </message>
    <message>
        <source>Another machine is called %1. Remove it, or choose another name.</source>
        <translation>已有另一台机器名为 %1。请将其移除，或换一个名称。</translation>
    </message>
    <message>
        <source>The link to %1 was lost. Its turns go on, and what you send is held until Graft has reconnected.</source>
        <translation>与 %1 的连接已断开。那里的轮次仍在继续，你发送的内容会暂存，直到 Graft 重新连上。</translation>
    </message>
    <message>
        <source>The machine %1 does not answer. Check that its login scripts wait for nothing.</source>
        <translation>机器 %1 没有响应。请确认其登录脚本没有在等待什么。</translation>
    </message>
    <message>
        <source>You are not logged in to %1. Connect to log in.</source>
        <translation>你尚未登录 %1。请连接以登录。</translation>
    </message>
    <message>
        <source>The link to %1 failed: %2</source>
        <translation>与 %1 的连接失败：%2</translation>
    </message>
    <message>
        <source>“%1” is not a host name. Give one as ssh takes it, such as user@example.org.</source>
        <translation>“%1”不是主机名。请按 ssh 接受的格式填写，例如 user@example.org。</translation>
    </message>
    <message>
        <source>A machine&apos;s name is one line of at most 60 characters.</source>
        <translation>机器的名称只能有一行，且不超过 60 个字符。</translation>
    </message>
    <message>
        <source>The command is empty.</source>
        <translation>命令为空。</translation>
    </message>
    <message>
        <source>The machine %1 has Graft %2, which cannot work with this Graft %3. Install the same version on both.</source>
        <translation>机器 %1 上的 Graft 是 %2，无法与这里的 Graft %3 配合使用。请在两边安装相同的版本。</translation>
    </message>
    <message>
        <source>The machine %1 prints without end, and Graft does not start. Check its login scripts.</source>
        <translation>机器 %1 不停地输出，Graft 未能启动。请检查其登录脚本。</translation>
    </message>
    <message>
        <source>The program %1 cannot be run on this computer. Install it, and connect again.</source>
        <translation>无法在本机运行程序 %1。请安装后重新连接。</translation>
    </message>
    <message>
        <source>Graft is not installed on %1, or is not on its PATH. Install the graft-host package there, and connect again.</source>
        <translation>%1 上没有安装 Graft，或者它不在 PATH 中。请在那里安装软件包 graft-host，然后重新连接。</translation>
    </message>
    <message>
        <source>The host key of %1 is unknown or has changed. Check it with whoever runs that machine, and correct your known_hosts file.</source>
        <translation>%1 的主机密钥未知或已改变。请向该机器的管理者核实，并更正你的 known_hosts 文件。</translation>
    </message>
    <message>
        <source>The machine %1 refused the login. Check the user name and your key or password, and connect again.</source>
        <translation>机器 %1 拒绝了登录。请检查用户名以及密钥或密码，然后重新连接。</translation>
    </message>
    <message>
        <source>Graft does not start on %1. Run “graft host” there to see why.</source>
        <translation>Graft 无法在 %1 上启动。请在那里运行“graft host”查看原因。</translation>
    </message>
    <message>
        <source>The machine %1 answered, but not as Graft. Its Graft may be too old for remote workspaces: install the same version there.</source>
        <translation>机器 %1 有响应，但不是 Graft 的响应。它的 Graft 可能太旧，不支持远程工作区：请在那里安装相同的版本。</translation>
    </message>
    <message>
        <source>The machine %1 cannot be reached. Check its address, and that it is running and on the network.</source>
        <translation>无法连接到机器 %1。请检查其地址，并确认它已开机且已联网。</translation>
    </message>
    <message>
        <source>--via needs --machine, to give the machine a name</source>
        <translation>--via 需要配合 --machine，以便为机器命名</translation>
    </message>
    <message>
        <source>the host sent more than a script may draw</source>
        <translation>宿主发送的内容超出了脚本可绘制的上限</translation>
    </message>
    <message>
        <source>Connect</source>
        <translation>连接</translation>
    </message>
    <message>
        <source>Import from other agents</source>
        <translation>从其他智能体导入</translation>
    </message>
    <message>
        <source>Graft could not look</source>
        <translation>Graft 未能完成查找</translation>
    </message>
    <message>
        <source>Nothing to import</source>
        <translation>没有可导入的内容</translation>
    </message>
    <message>
        <source>Graft looks for the plugins, skills, MCP servers and instructions of Claude Code, Codex, DeepSeek Harness and Pi.</source>
        <translation>Graft 会查找 Claude Code、Codex、DeepSeek Harness 和 Pi 的插件、技能、MCP 服务器和指令。</translation>
    </message>
    <message>
        <source>Importing %1…</source>
        <translation>正在导入 %1…</translation>
    </message>
    <message>
        <source>Graft copies what you choose and leaves the originals as they are. You review each plugin first.</source>
        <translation>Graft 会复制你选择的内容，原件保持不变。每个插件都会先由你确认。</translation>
    </message>
    <message numerus="yes">
        <source>Import %n item(s)</source>
        <translation>
            <numerusform>导入 %n 项</numerusform>
        </translation>
    </message>
    <message>
        <source>Import</source>
        <translation>导入</translation>
    </message>
    <message>
        <source>Select none</source>
        <translation>全不选</translation>
    </message>
    <message>
        <source>Choose what to import</source>
        <translation>选择要导入的内容</translation>
    </message>
    <message>
        <source>Bring your setup</source>
        <translation>导入你的配置</translation>
    </message>
    <message numerus="yes">
        <source>Graft found %n thing(s) that you set up in %1.</source>
        <translation>
            <numerusform>Graft 找到了你在 %1 中设置的 %n 项内容。</numerusform>
        </translation>
    </message>
    <message>
        <source>New branch…</source>
        <translation>新建分支…</translation>
    </message>
    <message>
        <source>Create the branch %1</source>
        <translation>创建分支 %1</translation>
    </message>
    <message>
        <source>Switch to a branch, or name a new one</source>
        <translation>切换到某个分支，或输入新分支的名称</translation>
    </message>
    <message>
        <source>New branch</source>
        <translation>新建分支</translation>
    </message>
    <message>
        <source>It starts at the present commit, and your changes come along.</source>
        <translation>新分支从当前提交开始，你的更改会一并带过去。</translation>
    </message>
    <message>
        <source>Create and switch</source>
        <translation>创建并切换</translation>
    </message>
    <message>
        <source>Switch branch</source>
        <translation>切换分支</translation>
    </message>
    <message>
        <source>Branch: %1</source>
        <translation>分支：%1</translation>
    </message>
    <message>
        <source>Unstage hunk</source>
        <translation>取消暂存此块</translation>
    </message>
    <message>
        <source>Stage hunk</source>
        <translation>暂存此块</translation>
    </message>
    <message>
        <source>Commit message</source>
        <translation>提交说明</translation>
    </message>
    <message>
        <source>Sends the staged changes to the session&apos;s model, which writes a message.</source>
        <translation>把已暂存的更改发送给会话的模型，由它撰写提交说明。</translation>
    </message>
    <message>
        <source>Suggest</source>
        <translation>生成建议</translation>
    </message>
    <message>
        <source>Commit</source>
        <translation>提交</translation>
    </message>
    <message>
        <source>Enter shows the diff. Space stages or unstages the file.</source>
        <translation>按 Enter 显示差异，按空格键暂存或取消暂存文件。</translation>
    </message>
    <message>
        <source>Conflicts</source>
        <translation>冲突</translation>
    </message>
    <message>
        <source>Files in conflict</source>
        <translation>有冲突的文件</translation>
    </message>
    <message>
        <source>Mark as resolved</source>
        <translation>标记为已解决</translation>
    </message>
    <message>
        <source>Mark all as resolved</source>
        <translation>全部标记为已解决</translation>
    </message>
    <message>
        <source>Staged</source>
        <translation>已暂存</translation>
    </message>
    <message>
        <source>Staged files</source>
        <translation>已暂存的文件</translation>
    </message>
    <message>
        <source>Unstage the file</source>
        <translation>取消暂存此文件</translation>
    </message>
    <message>
        <source>Unstage all</source>
        <translation>全部取消暂存</translation>
    </message>
    <message>
        <source>Unstaged</source>
        <translation>未暂存</translation>
    </message>
    <message>
        <source>Unstaged files</source>
        <translation>未暂存的文件</translation>
    </message>
    <message>
        <source>Stage the file</source>
        <translation>暂存此文件</translation>
    </message>
    <message>
        <source>Stage all</source>
        <translation>全部暂存</translation>
    </message>
    <message>
        <source>Untracked</source>
        <translation>未跟踪</translation>
    </message>
    <message>
        <source>Untracked files</source>
        <translation>未跟踪的文件</translation>
    </message>
    <message>
        <source>Add all</source>
        <translation>全部添加</translation>
    </message>
    <message>
        <source>Git: write a commit</source>
        <translation>Git：撰写提交</translation>
    </message>
    <message>
        <source>Git: show the history</source>
        <translation>Git：显示历史</translation>
    </message>
    <message>
        <source>Git: stage all changes</source>
        <translation>Git：暂存所有更改</translation>
    </message>
    <message>
        <source>Git: unstage all changes</source>
        <translation>Git：取消暂存所有更改</translation>
    </message>
    <message>
        <source>Git: suggest a commit message</source>
        <translation>Git：生成提交说明建议</translation>
    </message>
    <message>
        <source>Git: switch branch</source>
        <translation>Git：切换分支</translation>
    </message>
    <message>
        <source>Git: create a branch</source>
        <translation>Git：创建分支</translation>
    </message>
    <message>
        <source>Files of the commit</source>
        <translation>此提交的文件</translation>
    </message>
    <message>
        <source>The history cannot be read</source>
        <translation>无法读取历史</translation>
    </message>
    <message>
        <source>Commits</source>
        <translation>提交记录</translation>
    </message>
    <message>
        <source>A merge is in progress. Resolve any conflicts, then commit.</source>
        <translation>正在合并。请解决所有冲突，然后提交。</translation>
    </message>
    <message>
        <source>A rebase is in progress. Resolve any conflicts, then continue it in a terminal.</source>
        <translation>正在变基。请解决所有冲突，然后在终端中继续。</translation>
    </message>
    <message>
        <source>A cherry-pick is in progress. Resolve any conflicts, then commit.</source>
        <translation>正在拣选（cherry-pick）。请解决所有冲突，然后提交。</translation>
    </message>
    <message>
        <source>A revert is in progress. Resolve any conflicts, then commit.</source>
        <translation>正在还原提交（revert）。请解决所有冲突，然后提交。</translation>
    </message>
    <message>
        <source>No branch will keep a commit made here. Create one first.</source>
        <translation>在这里创建的提交不属于任何分支。请先创建分支。</translation>
    </message>
    <message>
        <source>Asking the model…</source>
        <translation>正在询问模型…</translation>
    </message>
    <message>
        <source>Committing…</source>
        <translation>正在提交…</translation>
    </message>
    <message>
        <source>Uncommitted</source>
        <translation>未提交</translation>
    </message>
    <message>
        <source>History</source>
        <translation>历史</translation>
    </message>
    <message>
        <source>Review and trust…</source>
        <translation>查看并信任…</translation>
    </message>
    <message>
        <source>This repository has hooks or helpers of its own. Staging, committing and switching wait until you trust the folder.</source>
        <translation>此仓库有自己的钩子或辅助程序。信任此文件夹后才能暂存、提交和切换分支。</translation>
    </message>
    <message>
        <source>In a folder that git tracks, you can stage, commit and switch branches here.</source>
        <translation>在由 git 跟踪的文件夹中，你可以在这里暂存、提交和切换分支。</translation>
    </message>
    <message>
        <source>The folder was not trusted: %1</source>
        <translation>未能信任此文件夹：%1</translation>
    </message>
    <message>
        <source>These take effect, and can run programs outside the sandbox with all your rights.</source>
        <translation>以下内容将会生效，并且可以在沙箱外以你的全部权限运行程序。</translation>
    </message>
    <message>
        <source>Trust</source>
        <translation>信任</translation>
    </message>
    <message>
        <source>Connect with a command</source>
        <translation>通过命令连接</translation>
    </message>
    <message>
        <source>Give a command that runs a program there and passes its input on. Graft adds “graft host --stdio”.</source>
        <translation>请填写一条能在那台机器上运行程序并转发输入的命令。Graft 会在后面加上“graft host --stdio”。</translation>
    </message>
    <message>
        <source>Connected</source>
        <translation>已连接</translation>
    </message>
    <message>
        <source>This computer</source>
        <translation>本机</translation>
    </message>
    <message>
        <source>From your SSH configuration</source>
        <translation>来自你的 SSH 配置</translation>
    </message>
    <message>
        <source>Connect with SSH</source>
        <translation>通过 SSH 连接</translation>
    </message>
    <message>
        <source>Connect with a command…</source>
        <translation>通过命令连接…</translation>
    </message>
    <message>
        <source>Choose a machine, or type user@host</source>
        <translation>选择机器，或输入 user@host</translation>
    </message>
    <message>
        <source>Open a folder on %1</source>
        <translation>打开 %1 上的文件夹</translation>
    </message>
    <message>
        <source>Connecting to %1…</source>
        <translation>正在连接 %1…</translation>
    </message>
    <message>
        <source>Open this folder</source>
        <translation>打开此文件夹</translation>
    </message>
    <message>
        <source>Is this really %1?</source>
        <translation>这确实是 %1 吗？</translation>
    </message>
    <message>
        <source>Log in to %1</source>
        <translation>登录 %1</translation>
    </message>
    <message>
        <source>Password or passphrase</source>
        <translation>密码或密钥口令</translation>
    </message>
    <message>
        <source>Log in</source>
        <translation>登录</translation>
    </message>
    <message>
        <source>Trust this key</source>
        <translation>信任此密钥</translation>
    </message>
    <message>
        <source>Connecting…</source>
        <translation>正在连接…</translation>
    </message>
    <message>
        <source>Not connected</source>
        <translation>未连接</translation>
    </message>
    <message>
        <source>Connect to %1</source>
        <translation>连接到 %1</translation>
    </message>
    <message>
        <source>Its sessions leave the sidebar. They stay on that machine, with its files, and its turns go on.</source>
        <translation>它的会话将从侧边栏消失。这些会话和文件仍留在那台机器上，进行中的轮次也会继续。</translation>
    </message>
    <message>
        <source>Add a machine…</source>
        <translation>添加机器…</translation>
    </message>
    <message>
        <source>Machines</source>
        <translation>机器</translation>
    </message>
    <message>
        <source>Work on another machine through SSH or a command. It needs Graft&apos;s host, and has its own sessions, keys, settings and plugins. This list belongs to this computer.</source>
        <translation>通过 SSH 或命令在另一台机器上工作。那台机器需要安装 Graft 宿主，并有自己的会话、密钥、设置和插件。此列表属于本机。</translation>
    </message>
    <message>
        <source>Open folder on another machine</source>
        <translation>打开其他机器上的文件夹</translation>
    </message>
    <message>
        <source>Other machine</source>
        <translation>其他机器</translation>
    </message>
    <message>
        <source>Connect to this session&apos;s machine</source>
        <translation>连接到此会话所在的机器</translation>
    </message>
    <message>
        <source>Package name, NAME@MARKET, git URL or path; or drop one here</source>
        <translation>包名、NAME@MARKET、git URL 或路径；也可以拖放到这里</translation>
    </message>
    <message>
        <source>Package name, git URL, or a path on %1</source>
        <translation>包名、git URL 或 %1 上的路径</translation>
    </message>
    <message>
        <source>That is on this computer. Copy it to %1, and type its path there.</source>
        <translation>它位于本机。请将其复制到 %1，然后输入它在那里的路径。</translation>
    </message>
    <message>
        <source>Marketplaces</source>
        <translation>插件市场</translation>
    </message>
    <message>
        <source>Marketplace to add</source>
        <translation>要添加的插件市场</translation>
    </message>
    <message>
        <source>OWNER/REPOSITORY on GitHub, git URL or path</source>
        <translation>GitHub 上的 OWNER/REPOSITORY、git URL 或路径</translation>
    </message>
    <message>
        <source>Search the marketplaces</source>
        <translation>搜索插件市场</translation>
    </message>
    <message>
        <source>Fetching the marketplace…</source>
        <translation>正在获取插件市场…</translation>
    </message>
    <message>
        <source>No marketplaces in this profile</source>
        <translation>此配置方案中没有插件市场</translation>
    </message>
    <message>
        <source>A marketplace is a list of plugins. Graft takes those made for Claude Code and Codex.</source>
        <translation>插件市场是一份插件列表。Graft 支持为 Claude Code 和 Codex 制作的插件市场。</translation>
    </message>
    <message>
        <source>The marketplaces cannot be listed</source>
        <translation>无法列出插件市场</translation>
    </message>
    <message>
        <source>Refresh the marketplace %1</source>
        <translation>刷新插件市场 %1</translation>
    </message>
    <message>
        <source>Remove the marketplace %1</source>
        <translation>移除插件市场 %1</translation>
    </message>
    <message>
        <source>Removing the marketplace…</source>
        <translation>正在移除插件市场…</translation>
    </message>
    <message numerus="yes">
        <source>%n plugins</source>
        <translation>
            <numerusform>%n 个插件</numerusform>
        </translation>
    </message>
    <message>
        <source>Install %1</source>
        <translation>安装 %1</translation>
    </message>
    <message>
        <source>It cannot be installed: %1</source>
        <translation>无法安装：%1</translation>
    </message>
    <message>
        <source>Show more of the other %1</source>
        <translation>显示更多（还有 %1 个）</translation>
    </message>
    <message>
        <source>Add marketplace</source>
        <translation>添加插件市场</translation>
    </message>
    <message>
        <source>A part has failed</source>
        <translation>有组件失败</translation>
    </message>
    <message>
        <source>Parts on: %1 of %2</source>
        <translation>已启用组件：%1/%2</translation>
    </message>
    <message>
        <source>Not carried over: %1</source>
        <translation>未迁移：%1</translation>
    </message>
    <message>
        <source>Its browser half is not run. Any settings that it has are under Configure.</source>
        <translation>它的浏览器端部分不会运行。如果它有设置，可在“配置”中找到。</translation>
    </message>
    <message>
        <source>Filter the parts of %1</source>
        <translation>筛选 %1 的组件</translation>
    </message>
    <message>
        <source>Plugins on %1</source>
        <translation>%1 上的插件</translation>
    </message>
    <message>
        <source>another plugin is being installed</source>
        <translation>正在安装另一个插件</translation>
    </message>
    <message>
        <source>Browse marketplaces</source>
        <translation>浏览插件市场</translation>
    </message>
    <message>
        <source>Install %1?</source>
        <translation>安装 %1？</translation>
    </message>
    <message>
        <source>It is checked with the provider, and kept on %1.</source>
        <translation>密钥经提供商验证后保存在 %1 上。</translation>
    </message>
    <message>
        <source>Use a model on %1</source>
        <translation>使用 %1 上的模型</translation>
    </message>
    <message>
        <source>Finish signing in to %1</source>
        <translation>完成 %1 的登录</translation>
    </message>
    <message>
        <source>After you sign in, your browser ends at a page on 127.0.0.1 that it cannot load. Paste that page&apos;s address here.</source>
        <translation>登录后，浏览器会停在 127.0.0.1 上一个无法加载的页面。请把该页面的地址粘贴到这里。</translation>
    </message>
    <message>
        <source>Finish</source>
        <translation>完成</translation>
    </message>
    <message>
        <source>Settings on %1</source>
        <translation>%1 上的设置</translation>
    </message>
    <message>
        <source>Review its programs…</source>
        <translation>查看其程序…</translation>
    </message>
    <message>
        <source>Hooks of this folder</source>
        <translation>此文件夹的钩子</translation>
    </message>
    <message>
        <source>Manage machines…</source>
        <translation>管理机器…</translation>
    </message>
    <message>
        <source>Marketplace</source>
        <translation>插件市场</translation>
    </message>
    <message>
        <source>Hooks</source>
        <translation>钩子</translation>
    </message>
    <message>
        <source>MCP server</source>
        <translation>MCP 服务器</translation>
    </message>
    <message>
        <source>Instructions</source>
        <translation>指令</translation>
    </message>
    <message>
        <source>Other</source>
        <translation>其他</translation>
    </message>
    <message>
        <source>New</source>
        <translation>新发现</translation>
    </message>
    <message>
        <source>Imported</source>
        <translation>已导入</translation>
    </message>
    <message>
        <source>Name in use</source>
        <translation>名称已被占用</translation>
    </message>
    <message>
        <source>Not carried over</source>
        <translation>未迁移</translation>
    </message>
    <message>
        <source>&quot;%1&quot; is not a grant. They are network, programs, sessions, models, agents, approvals, workspace:read, workspace:write, read:PATH, write:PATH and credential:NAME.</source>
        <translation>“%1”不是授权。可用的授权有 network、programs、sessions、models、agents、approvals、workspace:read、workspace:write、read:PATH、write:PATH 和 credential:NAME。</translation>
    </message>
    <message>
        <source>Graft has no row %1, so what it says of that row is skipped.</source>
        <translation>Graft 没有条目 %1，因此会跳过它针对该条目的内容。</translation>
    </message>
    <message>
        <source>It starts programs with your full rights, outside the sandbox</source>
        <translation>它会在沙箱外以你的全部权限启动程序</translation>
    </message>
    <message>
        <source>Its hooks see your messages and tool calls, and run these without asking, with the rights of the session&apos;s commands</source>
        <translation>它的钩子能看到你的消息和工具调用，并会不经询问、以会话中命令的权限运行以下内容</translation>
    </message>
    <message>
        <source>Its commands run these when you call them, with the rights of the session&apos;s commands</source>
        <translation>你调用它的命令时，会以会话中命令的权限运行以下内容</translation>
    </message>
    <message>
        <source>It connects to these servers</source>
        <translation>它会连接以下服务器</translation>
    </message>
    <message>
        <source>%1 (%2), which you must set</source>
        <translation>%1（%2），必须由你设置</translation>
    </message>
    <message>
        <source>Options</source>
        <translation>选项</translation>
    </message>
    <message>
        <source>Format</source>
        <translation>格式</translation>
    </message>
    <message>
        <source>Read all of your sessions, and add messages to them</source>
        <translation>读取你的所有会话，并向其中添加消息</translation>
    </message>
    <message>
        <source>Call your models, see every request, and reply in their place</source>
        <translation>调用你的模型、查看每个请求，并代替模型回复</translation>
    </message>
    <message>
        <source>Start agents in any folder, and steer yours</source>
        <translation>在任意文件夹中启动智能体，并引导你的智能体</translation>
    </message>
    <message>
        <source>Answer for you, and so allow whatever an agent asks to do</source>
        <translation>替你作答，因而可以允许智能体请求的任何操作</translation>
    </message>
    <message>
        <source>It also looks for these, which Graft lacks, so parts of it may not work</source>
        <translation>它还会查找以下内容，而 Graft 没有这些，因此它的部分功能可能无法使用</translation>
    </message>
    <message>
        <source>Listeners, which see these events of every session</source>
        <translation>监听器，能看到每个会话的以下事件</translation>
    </message>
    <message>
        <source>Providers of web search or pages, which see what the agent looks up</source>
        <translation>网页搜索或网页获取的提供者，能看到智能体查找的内容</translation>
    </message>
    <message>
        <source>Providers of models</source>
        <translation>模型提供商</translation>
    </message>
    <message>
        <source>HTTP routes, on a socket that only your own programs reach</source>
        <translation>HTTP 路由，位于只有你自己的程序才能访问的套接字上</translation>
    </message>
    <message>
        <source>Its build failed partway, so it has only what was made by then</source>
        <translation>它的构建中途失败，因此只有失败前已生成的内容</translation>
    </message>
    <message>
        <source>It takes the place, and the data, of a package of this name from another source</source>
        <translation>它会取代来自其他来源的同名插件包，并接管其数据</translation>
    </message>
    <message>
        <source>Agent</source>
        <translation>智能体</translation>
    </message>
    <message>
        <source>It tried to use %1</source>
        <translation>它曾尝试使用 %1</translation>
    </message>
    <message>
        <source>The inline commands of the skill %1</source>
        <translation>技能 %1 的内联命令</translation>
    </message>
    <message>
        <source>the model gets them as text, and not their output</source>
        <translation>模型得到的是命令文本，而不是其输出</translation>
    </message>
    <message>
        <source>Some tools of the agent %1</source>
        <translation>智能体 %1 的部分工具</translation>
    </message>
    <message>
        <source>Graft has none that do exactly this: %1</source>
        <translation>Graft 没有与之完全对应的工具：%1</translation>
    </message>
    <message>
        <source>its source cannot be &quot;%1&quot;</source>
        <translation>其来源不能是“%1”</translation>
    </message>
    <message>
        <source>%1 leads outside the marketplace</source>
        <translation>%1 指向插件市场之外</translation>
    </message>
    <message>
        <source>it names a registry of its own, and Graft uses only yours</source>
        <translation>它指定了自己的软件包仓库，而 Graft 只使用你的</translation>
    </message>
    <message>
        <source>a command makes it, and Graft runs nothing before you have reviewed it</source>
        <translation>它由命令生成，而 Graft 在你确认之前不会运行任何内容</translation>
    </message>
    <message>
        <source>Graft cannot fetch from a source of the kind &quot;%1&quot;</source>
        <translation>Graft 无法从“%1”类型的来源获取</translation>
    </message>
    <message>
        <source>its marketplace says that it is not available</source>
        <translation>其插件市场表明它不可用</translation>
    </message>
    <message>
        <source>%1 has no list of plugins</source>
        <translation>%1 中没有插件列表</translation>
    </message>
    <message>
        <source>the marketplace lists more than %1 plugins</source>
        <translation>此插件市场列出的插件超过 %1 个</translation>
    </message>
    <message>
        <source>%1 leads outside the package</source>
        <translation>%1 指向插件包之外</translation>
    </message>
    <message>
        <source>the option %1 has no value. Set it on the Plugins page, or with: graft plugin set %2 %1</source>
        <translation>选项 %1 没有值。请在“插件”页面设置，或运行：graft plugin set %2 %1</translation>
    </message>
    <message>
        <source>The MCP server %1</source>
        <translation>MCP 服务器 %1</translation>
    </message>
    <message>
        <source>it needs the folder of one project, and serves all sessions in Graft</source>
        <translation>它需要某一个项目的文件夹，而在 Graft 中它要服务于所有会话</translation>
    </message>
    <message>
        <source>Graft runs no program to get a server&apos;s headers</source>
        <translation>Graft 不会运行程序来获取服务器的请求头</translation>
    </message>
    <message>
        <source>A hook</source>
        <translation>一个钩子</translation>
    </message>
    <message>
        <source>it must hold a JSON object</source>
        <translation>其内容必须是 JSON 对象</translation>
    </message>
    <message>
        <source>the package has too many files to search</source>
        <translation>插件包的文件太多，无法搜索</translation>
    </message>
    <message>
        <source>Graft does not unpack bundles of MCP servers</source>
        <translation>Graft 不会解开打包的 MCP 服务器</translation>
    </message>
    <message>
        <source>the package has no such file</source>
        <translation>插件包中没有此文件</translation>
    </message>
    <message>
        <source>the session&apos;s permissions decide what runs without asking</source>
        <translation>哪些操作无需询问即可运行，由会话的权限决定</translation>
    </message>
    <message>
        <source>Graft does not act on this field of the front matter</source>
        <translation>Graft 不处理 front matter 中的此字段</translation>
    </message>
    <message>
        <source>The folder&apos;s other settings and its git hooks take effect too.</source>
        <translation>此文件夹的其他设置及其 git 钩子也会生效。</translation>
    </message>
    <message>
        <source>These hooks run by themselves, with the rights of the agent&apos;s commands. They can block or change its calls, and tell it what to do.</source>
        <translation>这些钩子会以智能体命令的权限自动运行。它们可以阻止或更改智能体的调用，并指示它该怎么做。</translation>
    </message>
    <message>
        <source>its matcher %1 is not a regular expression</source>
        <translation>其 matcher %1 不是正则表达式</translation>
    </message>
    <message>
        <source>Graft runs hooks of the type command, and this is of the type %1</source>
        <translation>Graft 只运行 command 类型的钩子，而它的类型是 %1</translation>
    </message>
    <message>
        <source>it needs the shell %1</source>
        <translation>它需要 shell %1</translation>
    </message>
    <message>
        <source>it has no command</source>
        <translation>它没有命令</translation>
    </message>
    <message>
        <source>a line for the shell takes an option only as $CLAUDE_PLUGIN_OPTION_KEY</source>
        <translation>shell 命令行只能通过 $CLAUDE_PLUGIN_OPTION_KEY 获取选项</translation>
    </message>
    <message>
        <source>hooks must be an object with a key for each event</source>
        <translation>hooks 必须是对象，每个事件对应一个键</translation>
    </message>
    <message>
        <source>A %1 hook does not run: %2.</source>
        <translation>有一个 %1 钩子不会运行：%2。</translation>
    </message>
    <message>
        <source>its group has no list named hooks</source>
        <translation>它所在的组没有名为 hooks 的列表</translation>
    </message>
    <message>
        <source>Graft has no such event</source>
        <translation>Graft 没有此事件</translation>
    </message>
    <message>
        <source>the event is spelt %1</source>
        <translation>此事件应写作 %1</translation>
    </message>
    <message>
        <source>%1 does not exist</source>
        <translation>%1 不存在</translation>
    </message>
    <message>
        <source>updatedInput is not an object</source>
        <translation>updatedInput 不是对象</translation>
    </message>
    <message>
        <source>Graft&apos;s file tools cannot take a changed patch</source>
        <translation>Graft 的文件工具不接受被修改过的补丁</translation>
    </message>
    <message>
        <source>A message needs an id, and text or images and nothing else.</source>
        <translation>消息需要有 id，且只能包含文本或图片。</translation>
    </message>
    <message>
        <source>The plugin has no grant to use %1.</source>
        <translation>插件没有使用 %1 的授权。</translation>
    </message>
    <message>
        <source>%1:%2: this is not UTF-8, so it is read as Latin-1</source>
        <translation>%1:%2：此处不是 UTF-8，因此按 Latin-1 读取</translation>
    </message>
    <message>
        <source>JSON allows no comma after the last entry</source>
        <translation>JSON 不允许在最后一项之后加逗号</translation>
    </message>
    <message>
        <source>JSON allows no comments</source>
        <translation>JSON 不允许注释</translation>
    </message>
    <message>
        <source>%1: this profile has the terminal switched off</source>
        <translation>%1：此配置方案已关闭终端界面</translation>
    </message>
    <message>
        <source>a value cannot begin here</source>
        <translation>值不能从这里开始</translation>
    </message>
    <message>
        <source>the document is nested too deeply; the limit is %1 levels</source>
        <translation>文档嵌套过深；上限为 %1 层</translation>
    </message>
    <message>
        <source>the document is too large; with its aliases it may have %1 values and %2 MiB</source>
        <translation>文档过大；展开别名后最多可有 %1 个值、%2 MiB</translation>
    </message>
    <message>
        <source>Type to filter</source>
        <translation>输入以筛选</translation>
    </message>
    <message numerus="yes">
        <source>… %n more line(s) (Ctrl+O)</source>
        <translation>
            <numerusform>… 还有 %n 行（Ctrl+O）</numerusform>
        </translation>
    </message>
    <message>
        <source>Hunk %1 of %2</source>
        <translation>第 %1 块，共 %2 块</translation>
    </message>
    <message>
        <source>Graft takes a command only from a file</source>
        <translation>Graft 只从文件中读取命令</translation>
    </message>
    <message>
        <source>it cannot be the name of an option</source>
        <translation>它不能用作选项的名称</translation>
    </message>
    <message>
        <source>only Claude Code can use these</source>
        <translation>只有 Claude Code 能使用这些</translation>
    </message>
    <message>
        <source>Language servers</source>
        <translation>语言服务器</translation>
    </message>
    <message>
        <source>Graft has no client for them</source>
        <translation>Graft 没有它们的客户端</translation>
    </message>
    <message>
        <source>Output styles</source>
        <translation>输出样式</translation>
    </message>
    <message>
        <source>Themes</source>
        <translation>主题</translation>
    </message>
    <message>
        <source>Monitors</source>
        <translation>监视器</translation>
    </message>
    <message>
        <source>Channels</source>
        <translation>频道</translation>
    </message>
    <message>
        <source>Workflows</source>
        <translation>工作流</translation>
    </message>
    <message>
        <source>The programs in bin</source>
        <translation>bin 中的程序</translation>
    </message>
    <message>
        <source>Graft does not put them on the PATH</source>
        <translation>Graft 不会把它们加入 PATH</translation>
    </message>
    <message>
        <source>The plugin %1, which it depends on</source>
        <translation>它依赖的插件 %1</translation>
    </message>
    <message>
        <source>Graft installs only what you ask for</source>
        <translation>Graft 只安装你要求的内容</translation>
    </message>
    <message>
        <source>Secret options for its hooks</source>
        <translation>供其钩子使用的机密选项</translation>
    </message>
    <message>
        <source>Graft gives hooks no secrets</source>
        <translation>Graft 不向钩子提供机密</translation>
    </message>
    <message>
        <source>it is meant to offer only some of its tools, and Graft would offer all</source>
        <translation>它本应只提供部分工具，而 Graft 会提供全部</translation>
    </message>
    <message>
        <source>Apps</source>
        <translation>应用</translation>
    </message>
    <message>
        <source>they are connectors of a ChatGPT account</source>
        <translation>它们是 ChatGPT 账号的连接器</translation>
    </message>
    <message>
        <source>a plugin of Codex has no agents</source>
        <translation>Codex 的插件不含智能体</translation>
    </message>
    <message>
        <source>the manifest does not name it</source>
        <translation>清单中没有列出它</translation>
    </message>
    <message>
        <source>after marketplace comes add SOURCE, list, update [NAME] or remove NAME</source>
        <translation>marketplace 之后应为 add SOURCE、list、update [NAME] 或 remove NAME</translation>
    </message>
    <message>
        <source>this profile has no package of another agent named %1</source>
        <translation>此配置方案中没有名为 %1 的其他智能体插件包</translation>
    </message>
    <message>
        <source>%1 has no option named %2</source>
        <translation>%1 没有名为 %2 的选项</translation>
    </message>
    <message>
        <source>add SOURCE | list | update [NAME] | remove NAME</source>
        <translation>add SOURCE | list | update [NAME] | remove NAME</translation>
    </message>
    <message>
        <source>[WORD…]</source>
        <translation>[WORD…]</translation>
    </message>
    <message>
        <source>NAME OPTION [VALUE]</source>
        <translation>NAME OPTION [VALUE]</translation>
    </message>
    <message>
        <source>Extensions (%1)</source>
        <translation>扩展（%1）</translation>
    </message>
    <message>
        <source>they are code for Pi&apos;s own interface</source>
        <translation>它们是针对 Pi 自身接口的代码</translation>
    </message>
    <message>
        <source>they colour Pi&apos;s terminal</source>
        <translation>它们是 Pi 终端的配色</translation>
    </message>
    <message>
        <source>it may not contain %1</source>
        <translation>它不能包含 %1</translation>
    </message>
    <message>
        <source>an earlier part has the same name</source>
        <translation>前面已有同名的组件</translation>
    </message>
    <message>
        <source>%1 has more than %2 parts</source>
        <translation>%1 的组件超过 %2 个</translation>
    </message>
    <message>
        <source>nothing that Graft can use was found in it</source>
        <translation>其中没有找到 Graft 可用的内容</translation>
    </message>
    <message>
        <source>there are %1 more</source>
        <translation>另有 %1 项</translation>
    </message>
    <message>
        <source>its marketplace has no folder %1</source>
        <translation>其插件市场中没有文件夹 %1</translation>
    </message>
    <message>
        <source>&quot;%1&quot; cannot be the name of a marketplace</source>
        <translation>“%1”不能用作插件市场的名称</translation>
    </message>
    <message>
        <source>it must be an object with no null in it</source>
        <translation>它必须是不含 null 的对象</translation>
    </message>
    <message>
        <source>its $schema must be %1</source>
        <translation>其 $schema 必须是 %1</translation>
    </message>
    <message>
        <source>Agent Plugins 1.0 has no such field</source>
        <translation>Agent Plugins 1.0 没有此字段</translation>
    </message>
    <message>
        <source>its name must have up to 64 small letters, digits, single hyphens and single dots</source>
        <translation>其名称最多 64 个字符，只能包含小写字母、数字以及不连续的连字符和点</translation>
    </message>
    <message>
        <source>its name must be that of its folder, in up to 64 small letters, digits and single hyphens</source>
        <translation>其名称必须与所在文件夹同名，最多 64 个字符，只能包含小写字母、数字和不连续的连字符</translation>
    </message>
    <message>
        <source>it needs a description of up to 1,024 characters</source>
        <translation>它需要不超过 1,024 个字符的 description</translation>
    </message>
    <message>
        <source>it is not a folder</source>
        <translation>它不是文件夹</translation>
    </message>
    <message>
        <source>its command must be one name, or a path that begins with ./</source>
        <translation>其 command 必须是单个名称，或以 ./ 开头的路径</translation>
    </message>
    <message>
        <source>it may not set PLUGIN_ROOT or PLUGIN_DATA</source>
        <translation>它不能设置 PLUGIN_ROOT 或 PLUGIN_DATA</translation>
    </message>
    <message>
        <source>its cwd must begin with ./, ${PLUGIN_ROOT} or ${PLUGIN_DATA}</source>
        <translation>其 cwd 必须以 ./、${PLUGIN_ROOT} 或 ${PLUGIN_DATA} 开头</translation>
    </message>
    <message>
        <source>its url must be https, or http on this machine, with no user or fragment</source>
        <translation>其 url 必须是 https，或本机上的 http，且不含用户名或片段</translation>
    </message>
    <message>
        <source>its header %1 is not valid, or is there twice</source>
        <translation>其请求头 %1 无效或重复</translation>
    </message>
    <message>
        <source>it must have $schema, the object mcpServers and nothing else</source>
        <translation>它必须且只能包含 $schema 和 mcpServers 对象</translation>
    </message>
    <message>
        <source>its type must be stdio or streamable-http</source>
        <translation>其 type 必须是 stdio 或 streamable-http</translation>
    </message>
    <message>
        <source>it is an extension for another agent</source>
        <translation>它是为其他智能体编写的扩展</translation>
    </message>
    <message>
        <source>Several commands are named %1. Use the whole name: %2</source>
        <translation>有多个命令名为 %1。请使用全名：%2</translation>
    </message>
    <message>
        <source>Nothing of other agents was found.</source>
        <translation>没有找到其他智能体的内容。</translation>
    </message>
    <message>
        <source>To copy some of it, run graft plugin import with an id, the start of one such as claude/skill, or --all.</source>
        <translation>如需复制其中的内容，请运行 graft plugin import，并加上 ID、ID 的开头（如 claude/skill）或 --all。</translation>
    </message>
    <message>
        <source>%1 was not found. To see what there is, run: graft plugin discover</source>
        <translation>没有找到 %1。如需查看有哪些内容，请运行：graft plugin discover</translation>
    </message>
    <message>
        <source>installing needs the plugin packages-command</source>
        <translation>安装需要插件 packages-command</translation>
    </message>
    <message>
        <source>say what to import, or give --all. To see what there is, run: graft plugin discover</source>
        <translation>请指明要导入的内容，或加上 --all。如需查看有哪些内容，请运行：graft plugin discover</translation>
    </message>
    <message>
        <source>There is nothing new to import.</source>
        <translation>没有可导入的新内容。</translation>
    </message>
    <message>
        <source>Import all that is new and has no note.</source>
        <translation>导入所有新发现且不带备注的内容。</translation>
    </message>
    <message>
        <source>ID… | --all [--yes]</source>
        <translation>ID… | --all [--yes]</translation>
    </message>
    <message>
        <source>It was only for %1.</source>
        <translation>它原先只用于 %1。</translation>
    </message>
    <message>
        <source>It is switched off there.</source>
        <translation>它在原处已被关闭。</translation>
    </message>
    <message>
        <source>Graft has a sandbox, and rules of its own for what leaves it.</source>
        <translation>Graft 有沙箱，并有自己的规则来决定哪些操作可以越出沙箱。</translation>
    </message>
    <message>
        <source>Set these variables in the shell that starts Graft.</source>
        <translation>请在启动 Graft 的 shell 中设置这些变量。</translation>
    </message>
    <message>
        <source>Only some of its tools were on, and here all would be.</source>
        <translation>它原先只启用了部分工具，而在这里会全部启用。</translation>
    </message>
    <message>
        <source>It is a set of Codex&apos;s own settings. Write a preset in its place.</source>
        <translation>它是 Codex 自己的一组设置。请编写预设来代替。</translation>
    </message>
    <message>
        <source>Graft&apos;s patches have the same form. Copy the rows that you want into your profile&apos;s.</source>
        <translation>Graft 的补丁格式与之相同。请把需要的条目复制到你的配置方案的补丁中。</translation>
    </message>
    <message>
        <source>It is not among the bundles of the profile %1.</source>
        <translation>它不在配置方案 %1 的插件包之列。</translation>
    </message>
    <message>
        <source>Graft does not speak %1.</source>
        <translation>Graft 不支持 %1 协议。</translation>
    </message>
    <message>
        <source>%1 cannot be read, or has a mistake in it.</source>
        <translation>%1 无法读取，或其中有错误。</translation>
    </message>
    <message>
        <source>Is added to your AGENTS.md.</source>
        <translation>将添加到你的 AGENTS.md。</translation>
    </message>
    <message>
        <source>It is neither a folder nor a git repository.</source>
        <translation>它既不是文件夹，也不是 git 仓库。</translation>
    </message>
    <message>
        <source>Its address holds a login.</source>
        <translation>它的地址中含有登录信息。</translation>
    </message>
    <message>
        <source>Its headers and other options for requests are not copied.</source>
        <translation>它的请求头和其他请求选项不会被复制。</translation>
    </message>
    <message>
        <source>Only some of its parts were on, and here all would be.</source>
        <translation>它原先只启用了部分组件，而在这里会全部启用。</translation>
    </message>
    <message>
        <source>It replaces Pi&apos;s own prompt. Write a preset in its place.</source>
        <translation>它会替换 Pi 自带的提示词。请编写预设来代替。</translation>
    </message>
    <message>
        <source>An extension is code for Pi&apos;s own interface.</source>
        <translation>扩展是针对 Pi 自身接口的代码。</translation>
    </message>
    <message>
        <source>you have something else of this name</source>
        <translation>你已有同名的其他内容</translation>
    </message>
    <message>
        <source>it is a package, which is installed from %1</source>
        <translation>它是插件包，需从 %1 安装</translation>
    </message>
    <message>
        <source>%1 is not a package</source>
        <translation>%1 不是插件包</translation>
    </message>
    <message>
        <source>%1 is a link to a private path</source>
        <translation>%1 是指向保密路径的链接</translation>
    </message>
    <message>
        <source>you have another package named %1</source>
        <translation>你已有另一个名为 %1 的插件包</translation>
    </message>
    <message>
        <source>%1 is a link to a file that other programs may read, so add the text yourself</source>
        <translation>%1 是链接，指向的文件可能被其他程序读取，因此请自行添加这段文字</translation>
    </message>
    <message>
        <source>Graft does not know this provider&apos;s address. Add it in Settings, under Models.</source>
        <translation>Graft 不知道此提供商的地址。请在“设置 → 模型”中添加。</translation>
    </message>
    <message>
        <source>The hooks of %1 do not run until you trust them, in the window or with graft run --trust.</source>
        <translation>%1 的钩子在你信任之前不会运行。可在窗口中信任，或使用 graft run --trust。</translation>
    </message>
    <message>
        <source>The file has changed since that hunk was shown.</source>
        <translation>显示该差异块之后，文件已发生变化。</translation>
    </message>
    <message>
        <source>A commit needs a message.</source>
        <translation>提交需要填写说明。</translation>
    </message>
    <message>
        <source>%1 cannot be the name of a branch.</source>
        <translation>%1 不能用作分支名。</translation>
    </message>
    <message>
        <source>The repository of %1 keeps its files in another folder.</source>
        <translation>%1 的仓库把文件保存在另一个文件夹中。</translation>
    </message>
    <message>
        <source>%1 is not in a git repository.</source>
        <translation>%1 不在 git 仓库中。</translation>
    </message>
    <message>
        <source>This repository has hooks or helpers of its own. Trust the folder first.</source>
        <translation>此仓库有自己的钩子或辅助程序。请先信任此文件夹。</translation>
    </message>
    <message>
        <source>Too many files have changed to list them.</source>
        <translation>更改的文件太多，无法列出。</translation>
    </message>
    <message>
        <source>%1 is not the id of a commit.</source>
        <translation>%1 不是提交的 ID。</translation>
    </message>
    <message>
        <source>%1 is not in the repository.</source>
        <translation>%1 不在仓库中。</translation>
    </message>
    <message>
        <source>Nothing is staged.</source>
        <translation>没有已暂存的内容。</translation>
    </message>
    <message>
        <source>The model wrote no message.</source>
        <translation>模型没有写出提交说明。</translation>
    </message>
    <message>
        <source>Trust this folder&apos;s settings, MCP servers and hooks, from now on.</source>
        <translation>从现在起信任此文件夹的设置、MCP 服务器和钩子。</translation>
    </message>
    <message>
        <source>A hook changed the arguments of %1 to %2</source>
        <translation>某个钩子把 %1 的参数改成了 %2</translation>
    </message>
    <message>
        <source>A hook refused this in your place: %1</source>
        <translation>某个钩子替你拒绝了此操作：%1</translation>
    </message>
    <message>
        <source>A hook allowed %1 in your place.</source>
        <translation>某个钩子替你允许了 %1。</translation>
    </message>
    <message>
        <source>After %1, a hook objects: %2</source>
        <translation>%1 执行后，某个钩子提出异议：%2</translation>
    </message>
    <message>
        <source>A hook ended this turn: %1</source>
        <translation>某个钩子结束了本轮：%1</translation>
    </message>
    <message>
        <source>give either file or hooks</source>
        <translation>请提供 file 或 hooks 之一</translation>
    </message>
    <message>
        <source>%1 has no value, or is a secret, which hooks do not get</source>
        <translation>%1 没有值，或者是不会提供给钩子的机密</translation>
    </message>
    <message>
        <source>it took more than %1 s</source>
        <translation>它用时超过 %1 秒</translation>
    </message>
    <message>
        <source>it printed more than 1 MiB</source>
        <translation>它的输出超过 1 MiB</translation>
    </message>
    <message>
        <source>the signal %1 ended it</source>
        <translation>它被信号 %1 终止</translation>
    </message>
    <message numerus="yes">
        <source>A hook has kept the agent going %n time(s) and still wants more. Send a message to go on.</source>
        <translation>
            <numerusform>某个钩子已让智能体继续了 %n 次，且仍要求继续。发送消息即可继续。</numerusform>
        </translation>
    </message>
    <message>
        <source>The %1 hook “%2” failed: %3</source>
        <translation>%1 钩子“%2”失败：%3</translation>
    </message>
    <message>
        <source>The %1 hook “%2” objects: %3</source>
        <translation>%1 钩子“%2”提出异议：%3</translation>
    </message>
    <message>
        <source>A hook kept your message from the model: %1</source>
        <translation>某个钩子阻止了你的消息发送给模型：%1</translation>
    </message>
    <message>
        <source>A hook prevented it: %1</source>
        <translation>某个钩子阻止了此操作：%1</translation>
    </message>
    <message>
        <source>It gave no reason.</source>
        <translation>它没有给出原因。</translation>
    </message>
    <message>
        <source>it answers the event %1</source>
        <translation>它应答的是事件 %1</translation>
    </message>
    <message>
        <source>it ended with exit code %1. %2</source>
        <translation>它以退出码 %1 结束。%2</translation>
    </message>
    <message>
        <source>its answer is not valid: %1</source>
        <translation>它的应答无效：%1</translation>
    </message>
    <message>
        <source>there is already a provider &quot;%1&quot;</source>
        <translation>已存在提供商“%1”</translation>
    </message>
    <message>
        <source>the marketplace %1 has no plugin named %2</source>
        <translation>插件市场 %1 中没有名为 %2 的插件</translation>
    </message>
    <message>
        <source>%1 cannot be installed: %2</source>
        <translation>无法安装 %1：%2</translation>
    </message>
    <message>
        <source>there is no marketplace named %1 in this profile</source>
        <translation>此配置方案中没有名为 %1 的插件市场</translation>
    </message>
    <message>
        <source>this is not a marketplace: it has no marketplace.json of a known format</source>
        <translation>这不是插件市场：它没有已知格式的 marketplace.json</translation>
    </message>
    <message>
        <source>there is a marketplace named %1 already, from %2. Remove that first.</source>
        <translation>已有名为 %1 的插件市场，来自 %2。请先将其移除。</translation>
    </message>
    <message>
        <source>the secret %1 is not stored. Write its value in its place.</source>
        <translation>没有保存机密 %1。请在该处直接写入它的值。</translation>
    </message>
    <message>
        <source>the archive does not have the SHA-256 digest %1</source>
        <translation>压缩包的 SHA-256 摘要不是 %1</translation>
    </message>
    <message>
        <source>%1 can be built only inside its pnpm workspace, which sets the version of %2. Install its npm release, or build it there and add the archive that pnpm pack makes.</source>
        <translation>%1 只能在其 pnpm 工作区内构建，因为 %2 的版本由该工作区指定。请安装它的 npm 发行版，或在那里构建后添加 pnpm pack 生成的压缩包。</translation>
    </message>
    <message>
        <source>%1 is a marketplace. Add it under Marketplaces, or with: graft plugin marketplace add %1</source>
        <translation>%1 是插件市场。请在“插件市场”中添加，或运行：graft plugin marketplace add %1</translation>
    </message>
    <message>
        <source>this is not a package: it has no package.json, and no plugin.json of a known format</source>
        <translation>这不是插件包：它没有 package.json，也没有已知格式的 plugin.json</translation>
    </message>
    <message>
        <source>the parts of %1 take more than %2 bytes to describe</source>
        <translation>%1 的组件描述超过 %2 字节</translation>
    </message>
    <message>
        <source>Its dependencies from npm</source>
        <translation>它来自 npm 的依赖</translation>
    </message>
    <message>
        <source>The session %1 has more than the default permission, so no plugin can set it to work.</source>
        <translation>会话 %1 的权限高于默认权限，因此插件不能让它开始工作。</translation>
    </message>
    <message>
        <source>The service %1 is not loaded.</source>
        <translation>服务 %1 未加载。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; cannot be the id of a job.</source>
        <translation>“%1”不能用作任务的 ID。</translation>
    </message>
    <message>
        <source>A job can be started only for an agent that is at work.</source>
        <translation>只能为正在工作的智能体启动任务。</translation>
    </message>
    <message>
        <source>Only you can give a session more than the default permission.</source>
        <translation>只有你能给会话高于默认权限的权限。</translation>
    </message>
    <message>
        <source>%1 messages are already waiting for this agent.</source>
        <translation>已有 %1 条消息在等待此智能体处理。</translation>
    </message>
    <message>
        <source>The session %1 is at work.</source>
        <translation>会话 %1 正在工作。</translation>
    </message>
    <message>
        <source>A choice of model names both a provider and a model.</source>
        <translation>选择模型时须同时指明提供商和模型。</translation>
    </message>
    <message>
        <source>The user can be asked only during a turn.</source>
        <translation>只能在一轮进行期间向用户提问。</translation>
    </message>
    <message>
        <source>Its HTTP routes are served on the socket %1</source>
        <translation>它的 HTTP 路由通过套接字 %1 提供</translation>
    </message>
    <message>
        <source>Another Graft serves its HTTP routes on the socket %1</source>
        <translation>另一个 Graft 正通过套接字 %1 提供它的 HTTP 路由</translation>
    </message>
    <message>
        <source>The models of %1 cannot be listed: %2</source>
        <translation>无法列出 %1 的模型：%2</translation>
    </message>
    <message numerus="yes">
        <source>The plugin fell behind, and missed %n notice(s).</source>
        <translation>
            <numerusform>插件处理不及，错过了 %n 条通知。</numerusform>
        </translation>
    </message>
    <message>
        <source>The type of an event has from 1 to %1 bytes.</source>
        <translation>事件类型的长度须为 1 到 %1 字节。</translation>
    </message>
    <message>
        <source>Only Graft logs events such as %1.</source>
        <translation>只有 Graft 能记录 %1 这类事件。</translation>
    </message>
    <message>
        <source>An event has at most %1 KiB.</source>
        <translation>一个事件最大为 %1 KiB。</translation>
    </message>
    <message>
        <source>A listener of %1 is passed over: %2</source>
        <translation>已跳过 %1 的某个监听器：%2</translation>
    </message>
    <message>
        <source>%1 redirects more than %2 times.</source>
        <translation>%1 的重定向超过 %2 次。</translation>
    </message>
    <message>
        <source>Config of the row %1</source>
        <translation>条目 %1 的配置</translation>
    </message>
    <message>
        <source>The images from the tool %1 are left out: %2</source>
        <translation>已略过工具 %1 的图片：%2</translation>
    </message>
    <message>
        <source>tools can be restricted only for an agent or a preset</source>
        <translation>只能针对智能体或预设限制工具</translation>
    </message>
    <message>
        <source>the open calls of a package can hold at most %1 MiB</source>
        <translation>一个插件包未完成的调用最多可占用 %1 MiB</translation>
    </message>
    <message>
        <source>ignoring hooks in %1: %2</source>
        <translation>已忽略 %1 中的钩子：%2</translation>
    </message>
    <message>
        <source>%1 is ignored: a folder&apos;s settings have a limit of %2 bytes in all</source>
        <translation>已忽略 %1：一个文件夹的设置合计不能超过 %2 字节</translation>
    </message>
    <message>
        <source>A session keeps its preset.</source>
        <translation>会话的预设不能更换。</translation>
    </message>
    <message>
        <source>External agent</source>
        <translation>外部智能体</translation>
    </message>
    <message>
        <source>Choose the agent</source>
        <translation>选择智能体</translation>
    </message>
    <message>
        <source>All commands</source>
        <translation>所有命令</translation>
    </message>
    <message>
        <source>Enter steers the agent; Tab queues for after the turn</source>
        <translation>按 Enter 引导智能体；按 Tab 排队到本轮结束后</translation>
    </message>
    <message>
        <source>Ask, or describe a task</source>
        <translation>提问，或描述一项任务</translation>
    </message>
    <message numerus="yes">
        <source>%n attachment(s)</source>
        <translation>
            <numerusform>%n 个附件</numerusform>
        </translation>
    </message>
    <message>
        <source>Show the next view of the session</source>
        <translation>显示会话的下一个视图</translation>
    </message>
    <message>
        <source>I have opened the page</source>
        <translation>我已打开页面</translation>
    </message>
    <message>
        <source>Show the next tab of the side panel</source>
        <translation>显示侧面板的下一个标签页</translation>
    </message>
    <message>
        <source>Asking the provider for its models…</source>
        <translation>正在向提供商获取模型列表…</translation>
    </message>
    <message>
        <source>Paste the API key</source>
        <translation>粘贴 API 密钥</translation>
    </message>
    <message>
        <source>Ready</source>
        <translation>就绪</translation>
    </message>
    <message>
        <source>Set up a provider</source>
        <translation>设置提供商</translation>
    </message>
    <message>
        <source>Graft needs a model to work with</source>
        <translation>Graft 需要一个模型才能工作</translation>
    </message>
    <message>
        <source>Type /provider to paste an API key or to use a local server, or /agent to use an external agent.</source>
        <translation>输入 /provider 以粘贴 API 密钥或使用本地服务器，或输入 /agent 以使用外部智能体。</translation>
    </message>
    <message>
        <source>Reload the interface</source>
        <translation>重新加载界面</translation>
    </message>
    <message>
        <source>Done</source>
        <translation>完成</translation>
    </message>
    <message>
        <source>At the next step</source>
        <translation>在下一步</translation>
    </message>
    <message>
        <source>After this turn</source>
        <translation>本轮结束后</translation>
    </message>
    <message>
        <source>Alt+Up edits</source>
        <translation>按 Alt+Up 编辑</translation>
    </message>
    <message>
        <source>Edit the last queued message</source>
        <translation>编辑最后一条排队的消息</translation>
    </message>
    <message>
        <source>Send the first queued message now</source>
        <translation>立即发送第一条排队的消息</translation>
    </message>
    <message>
        <source>Press Ctrl+C again to quit.</source>
        <translation>再按一次 Ctrl+C 退出。</translation>
    </message>
    <message>
        <source>Clear the message, or stop the turn</source>
        <translation>清空消息，或停止本轮</translation>
    </message>
    <message>
        <source>the terminal type &quot;%1&quot; cannot show a full screen; set TERM, or use graft run</source>
        <translation>终端类型“%1”无法全屏显示；请设置 TERM，或使用 graft run</translation>
    </message>
    <message>
        <source>%1 to %2</source>
        <translation>%1 至 %2</translation>
    </message>
    <message>
        <source>Enlarge the terminal to answer.</source>
        <translation>请放大终端后再作答。</translation>
    </message>
    <message>
        <source>The rest of the change is too large to show.</source>
        <translation>此更改的其余部分过大，无法显示。</translation>
    </message>
    <message>
        <source>Lines %1 to %2 of %3</source>
        <translation>第 %1 至 %2 行，共 %3 行</translation>
    </message>
    <message>
        <source> ↓ More below (PageDown) </source>
        <translation> ↓ 下方还有内容（PageDown） </translation>
    </message>
    <message>
        <source>Open a session</source>
        <translation>打开会话</translation>
    </message>
    <message>
        <source>Esc stops</source>
        <translation>按 Esc 停止</translation>
    </message>
    <message>
        <source>The terminal&apos;s colours</source>
        <translation>终端的配色</translation>
    </message>
    <message>
        <source>Choose a theme</source>
        <translation>选择主题</translation>
    </message>
    <message>
        <source>Commands and skills</source>
        <translation>命令和技能</translation>
    </message>
    <message>
        <source>Mention a file</source>
        <translation>引用文件</translation>
    </message>
    <message>
        <source>New line</source>
        <translation>换行</translation>
    </message>
    <message>
        <source>%1 – Graft</source>
        <translation>%1 – Graft</translation>
    </message>
    <message>
        <source>To-do list</source>
        <translation>待办列表</translation>
    </message>
    <message>
        <source>Fold or unfold output and reasoning</source>
        <translation>折叠或展开输出和推理过程</translation>
    </message>
    <message>
        <source>These take effect, and can run programs outside the sandbox:</source>
        <translation>以下内容将会生效，并且可以在沙箱外运行程序：</translation>
    </message>
    <message>
        <source>Nothing in this folder waits for trust.</source>
        <translation>此文件夹中没有等待信任的内容。</translation>
    </message>
    <message>
        <source>This folder&apos;s own settings are off until you /trust them.</source>
        <translation>在你用 /trust 信任之前，此文件夹自己的设置不会生效。</translation>
    </message>
    <message>
        <source>Your unsent words cannot be saved: %1. Graft keeps trying; copy them before you quit.</source>
        <translation>无法保存你尚未发送的内容：%1。Graft 会继续重试；退出前请先把内容复制出来。</translation>
    </message>
    <message>
        <source>cannot write in %1 (%2). Make it writable, or set GRAFT_HOME to a folder that is</source>
        <translation>无法写入 %1（%2）。请使其可写，或把 GRAFT_HOME 设为可写的文件夹</translation>
    </message>
    <message>
        <source>Graft was updated while it ran, and cannot load %1. Quit it and start it again.</source>
        <translation>Graft 在运行期间被更新，无法加载 %1。请退出后重新启动。</translation>
    </message>
    <message>
        <source>this window speaks version %1 of Remote, but the running host is Graft %2, which speaks version %3. That host ends once its turns are done and its own windows are closed, and the right one then starts</source>
        <translation>此窗口使用第 %1 版 Remote，但正在运行的宿主是 Graft %2，使用第 %3 版。该宿主会在其轮次完成、其窗口全部关闭后退出，随后将启动匹配的宿主</translation>
    </message>
    <message>
        <source>This session&apos;s record was damaged, and its folder is not known. It can be read and exported, but not continued.</source>
        <translation>此会话的记录已损坏，无法得知其文件夹。可以查看和导出，但不能继续。</translation>
    </message>
    <message>
        <source>%1 is damaged. Quit every Graft and start one again, which then repairs it</source>
        <translation>%1 已损坏。请退出所有 Graft 后重新启动一个，它会修复该文件</translation>
    </message>
    <message>
        <source>%1 is damaged, and is left as it is because the repair failed: %2</source>
        <translation>%1 已损坏，且因修复失败而保持原样：%2</translation>
    </message>
    <message>
        <source>The file of sessions was damaged. Graft has recovered what it could read, so check your sessions for gaps. The damaged file is kept as %1; delete it once you do not need it.</source>
        <translation>会话文件已损坏。Graft 已恢复能够读取的内容，请检查你的会话是否有缺失。损坏的文件保留为 %1；不再需要时请将其删除。</translation>
    </message>
    <message>
        <source>--beat takes milliseconds, from 0 to 65535</source>
        <translation>--beat 的值为毫秒数，范围是 0 到 65535</translation>
    </message>
    <message>
        <source>That was not accepted. Try again.</source>
        <translation>未通过验证。请重试。</translation>
    </message>
    <message>
        <source>The sandbox may have kept a hook from judging this call. %1</source>
        <translation>沙箱可能使某个钩子无法审查此调用。%1</translation>
    </message>
    <message>
        <source>This plugin guards the agent&apos;s calls.</source>
        <translation>此插件是智能体调用的守卫。</translation>
    </message>
    <message>
        <source>Work on the machine HOST, through ssh.</source>
        <translation>通过 ssh 在机器 HOST 上工作。</translation>
    </message>
    <message>
        <source>The link to %1 was closed, since Graft grew by more than %2 MiB while it was open. Connect again, or remove the machine.</source>
        <translation>与 %1 的连接已关闭，因为连接期间 Graft 的内存增长超过了 %2 MiB。请重新连接，或移除这台机器。</translation>
    </message>
    <message>
        <source>it runs in another of Codex&apos;s environments</source>
        <translation>它运行在 Codex 的另一个环境中</translation>
    </message>
    <message>
        <source>The field &quot;%1&quot; of %2</source>
        <translation>%2 的字段“%1”</translation>
    </message>
    <message>
        <source>The host sent more than %1 MiB of the conversation at once.</source>
        <translation>宿主一次发送的对话内容超过 %1 MiB。</translation>
    </message>
    <message>
        <source>the host has more than %1 sessions</source>
        <translation>宿主的会话超过 %1 个</translation>
    </message>
    <message>
        <source>a value is too large; it may have %1 marks of punctuation</source>
        <translation>某个值过大；最多可含 %1 个标点符号</translation>
    </message>
    <message>
        <source>The sandbox undid changes to git&apos;s hooks or settings: %1</source>
        <translation>沙箱撤销了对 git 钩子或设置的更改：%1</translation>
    </message>
    <message>
        <source>The record of this folder&apos;s changes was damaged and has been begun again, so earlier changes cannot be restored. The damaged file is kept as %1 until it expires.</source>
        <translation>此文件夹的更改记录已损坏并已重新开始，因此更早的更改无法恢复。损坏的文件保留为 %1，直至过期。</translation>
    </message>
    <message>
        <source>%1 is damaged, and cannot be set aside: %2</source>
        <translation>%1 已损坏，且无法移到一旁：%2</translation>
    </message>
    <message>
        <source>Its files are missing. Install it from its source, with: graft plugin add SOURCE</source>
        <translation>它的文件缺失。请从其来源重新安装：graft plugin add SOURCE</translation>
    </message>
    <message>
        <source>%1 needs the plugin %2</source>
        <translation>%1 需要插件 %2</translation>
    </message>
    <message>
        <source>Ollama gives %1 a window of only %2 tokens. Start Ollama with OLLAMA_CONTEXT_LENGTH=32768 or more.</source>
        <translation>Ollama 只为 %1 提供 %2 个 token 的上下文窗口。请以 OLLAMA_CONTEXT_LENGTH=32768 或更大的值启动 Ollama。</translation>
    </message>
    <message>
        <source>The server has cancelled it.</source>
        <translation>服务器已将其取消。</translation>
    </message>
    <message>
        <source>Its answer is of the type &quot;%1&quot;, which Graft does not know.</source>
        <translation>其应答的类型为“%1”，Graft 无法识别。</translation>
    </message>
    <message>
        <source>%1 changed after a command began that Graft did not see end. The change is set aside as a .refused file.</source>
        <translation>%1 在某条命令开始后发生了更改，而 Graft 未能看到该命令结束。此更改已另存为 .refused 文件。</translation>
    </message>
    <message>
        <source>cannot check what an interrupted command did to git&apos;s files: %1</source>
        <translation>无法检查被中断的命令对 git 文件所做的更改：%1</translation>
    </message>
    <message>
        <source>Its limiter turns programs away. Add this machine to pass_ip in its limiter.toml.</source>
        <translation>它的限流器会拒绝程序访问。请把本机加入其 limiter.toml 的 pass_ip。</translation>
    </message>
    <message>
        <source>%1 may start the programs that these files name.</source>
        <translation>%1 可能会启动这些文件中指定的程序。</translation>
    </message>
    <message>
        <source>%1 was not started, since it may run the programs named in %2. Allow that when asked, or give graft run --allow with the rule: %3</source>
        <translation>%1 未启动，因为它可能会运行 %2 中指定的程序。请在询问时允许，或通过 graft run --allow 给出规则：%3</translation>
    </message>
    <message>
        <source>Previous page</source>
        <translation>上一页</translation>
    </message>
    <message>
        <source>Next page</source>
        <translation>下一页</translation>
    </message>
    <message>
        <source>%L1 to %L2 of %L3</source>
        <translation>第 %L1 至 %L2 项，共 %L3 项</translation>
    </message>
    <message>
        <source>%1 is a link to a private file</source>
        <translation>%1 是指向私密文件的链接</translation>
    </message>
    <message>
        <source>%1 is a link, through which git could write anywhere. Remove it, or use git in your terminal if you made it.</source>
        <translation>%1 是一个链接，git 可能借它写入任何位置。请删除它；如果是你自己创建的，请在终端里使用 git。</translation>
    </message>
</context>
</TS>
