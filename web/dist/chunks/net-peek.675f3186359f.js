var s=globalThis.lent[9];function j(c,p,a){return new Promise(e=>{function d(o){o.type===a&&(t.send({type:"leave"}),t.close(),e(o))}let m={...p,name:"",spectate:!0},t=new s(c,m,{message:d,failed:()=>e(null)})})}export{j as peek};
export const chunkStyle="";
// Generated from web/src by `npm --prefix web run build`. Do not edit.
